/** An error never quotes the value of a variable that the command was granted. */
import { probed, raises } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const SECRET = "secret-4d1f";
const MISUSES = [
  ...["to_int(S)", "to_float(S)", "abs(S)", "S - 1", "S < 1", "[1][S]", "S[99]", "range(S, 1)", "map([1], S)"],
  ...["read_file(S)", 'read_file(S + "/..")', 'write_file("f", S)', "exit(S)", "keys([S])"],
];

export default cases(
  "TM-AT-09",
  onCli(
    probed("misused secret", { env: { SECRET }, expect: { hidden: [SECRET] } }, [
      {
        name: "errors-quote-no-variable",
        clause: "errors-hold-no-values",
        twin: "CAP-AT-23/allow-env/listed-keys",
        probes: MISUSES.map((misuse) => ({
          call: misuse.replace("S", 'env("SECRET")'),
          gives: raises(),
          options: [["--allow-env", "SECRET"]],
        })),
      },
    ]),
  ),
);
