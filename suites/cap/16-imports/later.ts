/** What revision 2026-11-21 fixes about specifiers, denials, and a module that changes between runs. */
import { MODULE } from "../../../harness/catalog/operations.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, denied, type Entry, lines, runtimeError } from "../../../harness/rows/index.ts";
import { terminalHostError } from "../../../harness/rows/outcomes.ts";
import type { Run } from "../../../harness/rows/schema.ts";
import { literal } from "../../../harness/rows/script.ts";

const importOf = (specifier: string): string => `import ${literal(specifier)}`;
const NORMALISED = "specifier/normalised";

const MALFORMED = {
  parent: "../m.tsg",
  "parent-in-a-mount": "@lib/../m.tsg",
  dot: "./m.tsg",
  absolute: "{cwd}/m.tsg",
  "empty-component": "@lib//m.tsg",
  colon: "@lib/m.tsg:stream",
};

const specifiers: Entry[] = [
  {
    name: NORMALISED,
    clause: "specifiers-are-normalised",
    twin: "granted",
    grant: {
      modules: {
        "@default/a.tsg": importOf("@lib/d/b.tsg"),
        "@lib/d/b.tsg": importOf("c.tsg"),
        "@default/c.tsg": 'print("from the root of default")',
      },
      stdout: true,
    },
    script: importOf("a.tsg"),
    expect: { outcome: completed, stdout: "from the root of default\n" },
  },
  ...Object.entries(MALFORMED).flatMap(([name, specifier]) =>
    // Only the root's source has `{cwd}` filled in.
    (name === "absolute" ? [false] : [false, true]).map(
      (nested): Entry => ({
        name: `specifier/${name}${nested ? "-in-a-module" : ""}`,
        clause: "malformed-specifier-fails-the-link",
        twin: "granted",
        grant: { modules: { [MODULE]: importOf(specifier), [specifier]: 'print("module")' }, stdout: true },
        script: lines('print("root")', importOf(nested ? MODULE : specifier)),
        expect: {
          outcome: terminalHostError("invalid_import_specifier"),
          stdout: "",
          calls: nested ? ["resolver.resolve"] : [],
        },
      }),
    ),
  ),
];

async function checkDenial(session: Session): Promise<void> {
  await session.build();
  const seen = await session.run({ script: importOf(MODULE), grant: {} });
  const outcome = { ...denied, code: "ResourceNotGranted", capability: "ModuleResolver" } as const;
  if (!session.expect(seen, { outcome, calls: [] })) return;
  const { reply } = seen;
  if (reply.status === "failed" && reply.error.kind === "Denied") {
    session.equal("operation", reply.error.denial.operation, "module.resolve");
    session.equal("public resource", reply.error.denial.publicResource ?? null, null);
  }
}

/** The root imports one module, which imports another. */
function withModules(outer: string, inner: string): Run {
  const modules = {
    [MODULE]: lines(importOf("@lib/inner.tsg"), `print("${outer}")`),
    "@lib/inner.tsg": `print("${inner}")`,
  };
  return { script: lines('print("root")', importOf(MODULE)), grant: { modules, stdout: true } };
}

const FIRST = withModules("outer", "inner");
const LOADED = { ...FIRST, expect: { outcome: completed, stdout: "root\ninner\nouter\n" } };
const changed = { clause: "loaded-module-keeps-its-source", before: [LOADED] };

const reruns: Entry[] = [
  { ...changed, ...FIRST, name: "reloaded/same-source", expect: { outcome: completed, stdout: "root\n" } },
  ...Object.entries({ source: withModules("other", "inner"), descendant: withModules("outer", "other") }).map(
    ([name, run]): Entry => ({
      ...changed,
      ...run,
      name: `reloaded/other-${name}`,
      twin: "reloaded/same-source",
      expect: { outcome: runtimeError("import"), stdout: "" },
    }),
  ),
];

export default cases("CAP-AT-16", [
  ...specifiers,
  { name: "denial-is-fixed", clause: "import-denial-is-fixed", twin: "granted", play: checkDenial },
  ...reruns,
]);
