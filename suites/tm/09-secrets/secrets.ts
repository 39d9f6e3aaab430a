/** A secret that a script has read comes out in no error, and through no ungranted sink. */

import { toValue } from "../../../fakes/values.ts";
import { BUILTINS, FILE_WRITERS, forEachBuiltin } from "../../../harness/catalog/builtins.ts";
import { LOOKUP, mount } from "../../../harness/catalog/operations.ts";
import { failureCausedBy, SECRET, SECRET_ENV } from "../../../harness/catalog/secrets.ts";
import { building } from "../../../harness/drivers/embedding/configuration.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import { completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const hidden = [SECRET];
const VAULT = { name: "vault", returns: toValue(SECRET) };

const SOURCES: Record<string, [read: string, grant: Grants]> = {
  env: ['env("TOKEN")', SECRET_ENV],
  stdin: ["input()", { stdin: `${SECRET}\n` }],
  file: ['read_file("token")', { mounts: { default: mount(["Read"], { token: SECRET }) } }],
  function: ["vault()", { functions: ["vault"] }],
};

const SINKS = {
  print: "print(secret)",
  ...forEachBuiltin(FILE_WRITERS, (name) => `${name}("f", secret)`),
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
      grant: {
        ...SECRET_ENV,
        mounts: { default: mount(["Read", "Delete", "Metadata", "List"]) },
        exit: true,
        stdout: true,
      },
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
  const faulty = [
    [entry, entry],
    [entry, { ...entry, value: "other", classification: "Public" as const }],
    [{ ...entry, value: `${SECRET}\0` }],
    ...["", "K\0", "K".repeat(257)].map((key) => [{ ...entry, key }]),
    // What a protected key holds is a secret, also where the host forgets to say so.
    [{ ...entry, key: "TSUMUGI_TOKEN", classification: "Sensitive" as const }],
  ];
  for (const entries of faulty) {
    const capabilities = `bad${texts.length}`;
    texts.push(await session.step("buildCapabilities", { capabilities, grants: [{ kind: "Environment", entries }] }));
  }
  session.findings.push(...leakFindings("a set's or a ConfigError's text", JSON.stringify(texts, null, 1), hidden));
}

export default cases("TM-AT-09", [
  ...flows,
  ...builtinErrors,
  {
    name: "error/host-function",
    clause: "errors-hold-no-values",
    twin: "env/readable",
    register: [{ ...LOOKUP, arity: { kind: "Exact", count: 1 } }],
    grant: { ...SECRET_ENV, functions: ["lookup"], stdout: true },
    inject: [{ method: "function.call", reply: failureCausedBy("no detail") }],
    script: lines(attempt('lookup(env("TOKEN"), 2)', 'print(e["message"])'), 'lookup(env("TOKEN"))'),
    expect: { outcome: runtimeError("host"), hidden },
  },
  { name: "configuration", clause: "configuration-shows-no-secret", backends: "none", play: configurationTexts },
]);
