/** An exit code that a process cannot have is an error, and is not wrapped. */
import { type ProbeCase, probed, raises } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt } from "../../../harness/rows/script.ts";

const invalidExits: ProbeCase = {
  name: "codes-that-would-wrap",
  clause: "exit-code-is-checked",
  twin: "CAP-AT-23/grants/exit-code",
  probes: [-256, 65536, 2 ** 31, 2 ** 32, -(2 ** 32)].map((code) => ({
    call: `exit(${code})`,
    gives: raises("argument"),
  })),
};

export default cases(
  "CAP-AT-18",
  onCli([
    ...probed("exit codes", { options: ["--allow-exit"], expect: { leavesStdin: true } }, [invalidExits]),
    {
      name: "legacy/code-256",
      clause: "exit-code-is-checked",
      twin: "CAP-AT-24/grants/exit",
      profile: "legacy",
      script: attempt("exit(256)", 'print("caught")'),
      expect: { stdout: "caught\n" },
    },
  ]),
);
