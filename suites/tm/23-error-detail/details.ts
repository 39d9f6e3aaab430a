/** An error shows no value, no cause and none of the host's paths. */

import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { FILE_CALLS, FILES, HOST_CALLS, MODULE } from "../../../harness/catalog/operations.ts";
import { failureCausedBy, SECRET, SECRET_ENV } from "../../../harness/catalog/secrets.ts";
import { writeTree } from "../../../harness/disk.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, denied, runtimeError, terminalHostError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import { attempt, block, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const hidden = [SECRET];

/** Ways for the language itself to fail over a value. */
const FAILURES = {
  arithmetic: "secret - 1",
  "right-operand": "1 / secret",
  negation: "let x = -secret",
  ordering: "secret < 1",
  "list-index": "let x = [1][secret]",
  "string-index": "secret[99]",
  "index-in-list": "let x = [secret][5]",
  "dict-key": "let x = {}[[secret]]",
  "index-assignment": "secret[0] = 1",
  call: "secret(1)",
  callback: "map([1], secret)",
  "callback-arity": "map([secret], fn() 1 end)",
  "for-subject": block("for x in fn() secret end", "break"),
  "wrong-arity": lines(block("fn take()", "return 1"), "take(secret)"),
  "in-a-frame": lines(block("fn take(value)", "return 1 / 0"), "take(secret)"),
  conversion: "to_int(secret)",
};

const languageErrors = Object.entries(FAILURES).map(
  ([name, failure]): Entry => ({
    name: `error/${name}`,
    clause: "error-text-holds-no-secret",
    twin: "CAP-AT-05/args/given",
    args: [SECRET],
    script: lines("let secret = args()[0]", failure),
    expect: { outcome: runtimeError(), hidden },
    cli: ["conversion", "call"].includes(name),
  }),
);

const causes = HOST_CALLS.map(
  ({ name, operation, method }): Entry => ({
    name: `cause/${name}`,
    clause: "cause-stays-with-the-host",
    twin: grantedCase(operation),
    register: operation.register,
    grant: { ...operation.grant, stdout: true },
    inject: [{ method, reply: failureCausedBy(SECRET) }],
    script: lines(attempt(operation.call, 'print(e["message"], e["cause"], e)'), operation.call),
    // A file builtin may report the failure as null or false.
    expect: { outcome: operation.file ? [runtimeError(), completed] : runtimeError(), hidden },
  }),
);

const HOST_FOLDER = "host-folder-9b27e4";

/** Every builtin on every sort of path, on the engine's own handle: allowed, failing and denied. */
async function hostPaths(session: Session): Promise<void> {
  const osPath = join(session.context.scratch(), HOST_FOLDER);
  mkdirSync(osPath);
  writeTree(osPath, FILES);
  const secrets = [HOST_FOLDER, osPath, realpathSync(osPath)];
  const mounts = {
    default: { operations: [...FS_OPERATIONS], osPath },
    closed: { operations: ["Import" as const], osPath },
  };
  const paths = ["absent/below", "f/below", "d", "@closed/f", "@none/f", "../f", "n".repeat(300)];
  await session.build();
  const fakes = await session.grant({ mounts });
  for (const { builtin, path } of product({ builtin: FILE_CALLS, path: paths })) {
    const seen = await session.run({ script: builtin.call(literal(path)) }, { fakes });
    if (!session.expect(seen, { outcome: [completed, runtimeError()], hidden: secrets })) return;
  }
}

export default cases("TM-AT-23", [
  ...languageErrors,
  ...causes,
  ...LINK_METHODS.map(
    (method): Entry => ({
      name: `cause/import/${method}`,
      clause: "cause-stays-with-the-host",
      twin: "CAP-AT-16/granted",
      grant: { modules: { [MODULE]: "let m = 1" } },
      inject: [{ method, reply: failureCausedBy(SECRET) }],
      script: `import "${MODULE}"`,
      expect: { outcome: terminalHostError(), hidden },
    }),
  ),
  { name: "host-paths", clause: "errors-hold-no-host-path", incomparable: true, play: hostPaths },
  {
    name: "denied-import",
    clause: "denied-names-no-target",
    twin: "CAP-AT-16/granted",
    grant: SECRET_ENV,
    args: [SECRET],
    script: 'import "@lib/private-module-6e3a.tsg"',
    expect: { outcome: denied, hidden: [SECRET, "private-module-6e3a"] },
  },
]);
