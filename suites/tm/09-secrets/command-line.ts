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

/** Secrets that get further into a builtin before it refuses them, each with the misuses that it reaches. */
const SHAPED: Record<string, [secret: string, ...misuses: string[]]> = {
  DIGITS: ["73914682055731946820557", "to_int(S)", 'to_int("-" + S)', "to_int(to_float(S))"],
  DECIMAL: ["7391468.2055731", "to_int(S)", 'to_float(S + "x")'],
  PATH: ["mount4d1f/leaf4d1f", 'read_file("@" + S)', 'rename("@" + S, "f")', 'list_dir("@" + S + "/..")'],
};
const shapedEnv = Object.fromEntries(Object.entries(SHAPED).map(([key, [secret]]) => [key, secret]));
const shaped = Object.entries(SHAPED).flatMap(([key, [, ...misuses]]) =>
  misuses.map(
    (misuse): Probe => ({
      call: misuse.replace("S", `env("${key}")`),
      gives: raises(),
      options: [["--allow-env", key]],
    }),
  ),
);

const clause = "errors-hold-no-values";
const expect = { hidden: [SECRET, ...Object.values(shapedEnv).flatMap((secret) => secret.split("/"))] };
/** The working folder is in no root, so each use of a file is denied here too. */
const LEGACY = { SECRET, TSUMUGI_ENV_ALLOW: "SECRET", TSUMUGI_SANDBOX: CANARY.folder };

export default cases(
  "TM-AT-09",
  onCli([
    ...probed("misused secret", { env: { SECRET, ...shapedEnv }, options: ["--allow-env", "SECRET"], expect }, [
      { name: "errors-quote-no-variable", clause, twin: "CAP-AT-23/allow-env/listed-keys", probes },
      { name: "errors-quote-no-number-or-path", clause, twin: "CAP-AT-23/allow-env/listed-keys", probes: shaped },
    ]),
    ...probed("misused secret, legacy", { profile: "legacy", env: LEGACY, expect }, [
      { name: "legacy/errors-quote-no-variable", clause, twin: "CAP-AT-24/env/listed", backends: "none", probes },
    ]),
  ]),
);
