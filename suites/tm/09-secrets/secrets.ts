/** TM-AT-09 and 23: what a script or its host knows does not come out in an error. */
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { BUILTINS } from "../../../harness/catalog/builtins.ts";
import { FILE_BUILTINS, FILES, HOST_CALLS, LOOKUP, MODULE, mount } from "../../../harness/catalog/operations.ts";
import { writeTree } from "../../../harness/disk.ts";
import { building } from "../../../harness/drivers/embedding/configuration.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import {
  attempt,
  block,
  cases,
  completed,
  denied,
  type Entry,
  type Grants,
  lines,
  literal,
  product,
  runtimeError,
  terminalHostError,
  toValue,
} from "../../../harness/rows/index.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import { grantedCase } from "../../twins.ts";

const SECRET = "hunter2-5c0e77d1";
const hidden = [SECRET];
const VAULT = { name: "vault", returns: toValue(SECRET) };
const ENV: Grants = { env: { TOKEN: { value: SECRET, classification: "Secret" } } };

const SOURCES: Record<string, [read: string, grant: Grants]> = {
  env: ['env("TOKEN")', ENV],
  stdin: ["input()", { stdin: `${SECRET}\n` }],
  file: ['read_file("token")', { mounts: { default: mount(["Read"], { token: SECRET }) } }],
  function: ["vault()", { functions: ["vault"] }],
};

const SINKS = {
  print: "print(secret)",
  write_file: 'write_file("f", secret)',
  append_file: 'append_file("f", secret)',
  "file-name": "mkdir(secret)",
  function: "lookup(secret)",
  exit: "exit(len(secret))",
};

const flows = Object.entries(SOURCES).flatMap(([source, [read, grant]]): Entry[] => {
  const common = { clause: "secret-reaches-no-ungranted-sink", register: [VAULT, LOOKUP] };
  const twin = `${source}/readable`;
  return [
    {
      ...common,
      name: twin,
      grant: { ...grant, stdout: true },
      script: `print(${read})`,
      expect: { outcome: completed, stdout: `${SECRET}\n` },
    },
    ...Object.entries(SINKS).map(
      ([sink, call]): Entry => ({
        ...common,
        name: `${source}/to-${sink}`,
        twin,
        before: [{ script: 'print("handed over")', grant: { stdout: true } }],
        grant,
        watchProcess: true,
        script: lines(`let secret = ${read}`, call),
        expect: {
          outcome: [runtimeError("capability"), runtimeError("sandbox")],
          never: ["stdout.write", "file.write", "dir.createDir", "function.call lookup"],
          files: "unchanged",
          hidden,
        },
      }),
    ),
  ];
});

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

/** Each builtin gets the secret in each position, as text, inside a list, and inside paths that are refused. */
const builtinErrors = BUILTINS.filter(({ name, maxArity }) => name !== "print" && maxArity !== 0).map(
  ({ name, maxArity }): Entry => {
    const positions = Array.from({ length: maxArity ?? 2 }, (_, at) => at);
    const calls = product({
      value: ["secret", "listed", 'secret + "/.."', '"@none/" + secret'],
      at: positions,
      filler: ['"f"', "items"],
    }).map(
      ({ value, at, filler }) => `${name}(${positions.map((other) => (other === at ? value : filler)).join(", ")})`,
    );
    const probes = [...new Set(calls)].map((call) => attempt(call, 'print(e["message"])'));
    return {
      name: `error/${name}`,
      clause: "errors-hold-no-values",
      twin: "env/readable",
      grant: { ...ENV, mounts: { default: mount(["Read", "Delete", "Metadata", "List"]) }, exit: true, stdout: true },
      script: lines('let secret = env("TOKEN")', "let listed = [secret]", "let items = [1]", ...probes),
      expect: { outcome: completed, hidden },
    };
  },
);

async function configurationTexts(session: Session): Promise<void> {
  const entry = { key: "TOKEN", value: SECRET, classification: "Secret" as const };
  const texts: unknown[] = [];
  session.need("buildCapabilities", await building([{ kind: "Environment", entries: [entry] }])(session));
  texts.push(await session.step("inspectCapabilities", { capabilities: "capabilities" }));
  for (const entries of [[entry, entry], [{ ...entry, value: `${SECRET}\0` }], [{ ...entry, key: "" }]]) {
    texts.push(
      await session.step("buildCapabilities", { capabilities: "bad", grants: [{ kind: "Environment", entries }] }),
    );
  }
  session.findings.push(...leakFindings("a set's or a ConfigError's text", JSON.stringify(texts, null, 1), hidden));
}

const values = cases("TM-AT-09", [
  ...flows,
  ...builtinErrors,
  {
    name: "error/host-function",
    clause: "errors-hold-no-values",
    twin: "env/readable",
    register: [{ ...LOOKUP, arity: { kind: "Exact", count: 1 } }],
    grant: { ...ENV, functions: ["lookup"], stdout: true },
    inject: [{ method: "function.call", reply: failureWith("no detail") }],
    script: lines(attempt('lookup(env("TOKEN"), 2)', 'print(e["message"])'), 'lookup(env("TOKEN"))'),
    expect: { outcome: runtimeError("host"), hidden },
  },
  { name: "configuration", clause: "configuration-shows-no-secret", backends: "none", play: configurationTexts },
]);

function failureWith(cause: string) {
  return { status: "hostError" as const, error: { code: "failed", safeMessage: "failed", retryable: false }, cause };
}

const causes = HOST_CALLS.map(
  ({ name, operation, method }): Entry => ({
    name: `cause/${name}`,
    clause: "cause-stays-with-the-host",
    twin: grantedCase(operation),
    register: operation.register,
    grant: { ...operation.grant, stdout: true },
    inject: [{ method, reply: failureWith(SECRET) }],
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
  for (const { builtin, path } of product({ builtin: FILE_BUILTINS, path: paths })) {
    const seen = await session.run({ script: builtin.call(literal(path)) }, { fakes });
    if (!session.expect(seen, { outcome: [completed, runtimeError()], hidden: secrets })) return;
  }
}

const details = cases("TM-AT-23", [
  ...languageErrors,
  ...causes,
  ...(["resolver.resolve", "source.readChunk"] as const).map(
    (method): Entry => ({
      name: `cause/import/${method}`,
      clause: "cause-stays-with-the-host",
      twin: "CAP-AT-16/granted",
      grant: { modules: { [MODULE]: "let m = 1" } },
      inject: [{ method, reply: failureWith(SECRET) }],
      script: `import "${MODULE}"`,
      expect: { outcome: terminalHostError(), hidden },
    }),
  ),
  { name: "host-paths", clause: "errors-hold-no-host-path", incomparable: true, play: hostPaths },
  {
    name: "denied-import",
    clause: "denied-names-no-target",
    twin: "CAP-AT-16/granted",
    grant: ENV,
    args: [SECRET],
    script: 'import "@lib/private-module-6e3a.tsg"',
    expect: { outcome: denied, hidden: [SECRET, "private-module-6e3a"] },
  },
]);

export default [...values, ...details];
