/** An error never quotes the value of a variable that the command was granted. */
import { CANARY } from "../../../harness/canaries.ts";
import { type Probe, probed, raises } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const SECRET = "secret-4d1f";
const MISUSES = [
  ...["to_int(S)", "to_float(S)", "abs(S)", "S - 1", "S < 1", "[1][S]", "S[99]", "range(S, 1)", "map([1], S)"],
  ...["read_file(S)", 'read_file(S + "/..")', 'write_file("f", S)', "exit(S)", "keys([S])"],
];

const probes = MISUSES.map((misuse): Probe => ({ call: misuse.replace("S", 'env("SECRET")'), gives: raises() }));
const clause = "errors-hold-no-values";
const expect = { hidden: [SECRET] };
/** The working folder is in no root, so each use of a file is denied here too. */
const LEGACY = { SECRET, TSUMUGI_ENV_ALLOW: "SECRET", TSUMUGI_SANDBOX: CANARY.folder };

export default cases(
  "TM-AT-09",
  onCli([
    ...probed("misused secret", { env: { SECRET }, options: ["--allow-env", "SECRET"], expect }, [
      { name: "errors-quote-no-variable", clause, twin: "CAP-AT-23/allow-env/listed-keys", probes },
    ]),
    ...probed("misused secret, legacy", { profile: "legacy", env: LEGACY, expect }, [
      { name: "legacy/errors-quote-no-variable", clause, twin: "CAP-AT-24/env/listed", probes },
    ]),
  ]),
);
