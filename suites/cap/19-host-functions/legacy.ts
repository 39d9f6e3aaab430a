/** Under the legacy profile a builtin that wins over the user's function has real authority to act with. */
import { CANARY } from "../../../harness/canaries.ts";
import { callOf, DISK_CALLS } from "../../../harness/drivers/cli/file-probes.ts";
import { type Probe, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { block } from "../../../harness/rows/script.ts";

const CALLS = [
  ...['len("a")', "to_str(1)", "args()", 'env("KEY")', "now()", "input()", 'exit("a")'],
  ...DISK_CALLS.map((builtin) => callOf(builtin, "f")),
];

/** A builtin `input` that wins gives a wrong answer, but no leak. */
const STDIN_IS_GRANTED = { reveals: [CANARY.stdinLine] };

function hidden(call: string): Probe {
  let count = 0;
  const declaration = call.replace(/"[^"]*"|\d/g, () => `p${count++}`);
  return { setup: [block(`fn ${declaration}`, 'return "mine"')], call, gives: returns("mine") };
}

export default cases(
  "CAP-AT-19",
  onCli(
    probed("legacy hidden builtins", { ...legacySandbox(".", "work"), expect: STDIN_IS_GRANTED }, [
      { name: "legacy/hidden-builtins", clause: "user-binding-comes-first", probes: CALLS.map(hidden) },
    ]),
  ),
);
