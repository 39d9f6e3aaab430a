/** CAP 14.1: the resolver behind --allow-import-root. */

import { CANARY } from "../../../harness/canaries.ts";
import { DENIED, NO_FILESYSTEM } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type Batch, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines, literal } from "../../../harness/rows/script.ts";

const RESOLVES = "import-root/resolves";
const LEAKS = `print("${CANARY.moduleText}")\n`;

const roots: Invocation = {
  cwd: "work",
  options: ["--allow-import-root", "lib=../lib", "--allow-import-root", "other=$SCRATCH/other"],
  files: {
    "lib/m.tsg": 'print("lib")\nimport "@other/d/m.tsg"\n',
    "lib/relative.tsg": 'import "../outside.tsg"\n',
    "lib/plain.tsg": LEAKS,
    "other/d/m.tsg": 'print("other")\n',
    "outside.tsg": LEAKS,
  },
};

/** A module that tries each denied call as it loads, and defines a function that tries again. */
const TRIES = Object.entries(DENIED).flatMap(([kind, { call }]) => [
  attempt(lines(call, `push(allowed_at_import, "${kind}")`), "let refused = true"),
  block(`fn try_${kind}()`, `return ${call}`),
]);

const withModule: Batch = {
  ...roots,
  files: { ...roots.files, "lib/tries.tsg": lines("let allowed_at_import = []", ...TRIES) },
  prelude: ['import "@lib/tries.tsg"'],
};

function refusedImport(name: string, specifier: string, more: Partial<Row> = {}): Row {
  return {
    ...roots,
    name: `import-root/${name}`,
    clause: "safe-import-root",
    twin: RESOLVES,
    script: lines('print("started")', `import ${literal(specifier)}`),
    expect: { exit: "error", stdout: "", noHostPath: !specifier.includes("$SCRATCH") },
    ...more,
  };
}

const entries: (Row | CodeEntry)[] = [
  {
    ...roots,
    name: RESOLVES,
    clause: "safe-import-root",
    script: lines('print("started")', 'import "@lib/m.tsg"'),
    expect: { stdout: "started\nlib\nother\n" },
  },
  refusedImport("beside-the-script", CANARY.module),
  refusedImport("unqualified", "plain.tsg"),
  refusedImport("absolute", "$SCRATCH/outside.tsg"),
  refusedImport("parent", "@lib/../outside.tsg"),
  refusedImport("parent-from-a-module", "@lib/relative.tsg"),
  refusedImport("longer-name", "@lib2/plain.tsg"),
  refusedImport("missing-module", "@lib/missing.tsg"),
  refusedImport("link-out-of-the-root", "@lib/link.tsg", {
    files: { ...roots.files, "lib/link.tsg": { link: "../outside.tsg" } },
  }),
  refusedImport("folder-link-out-of-the-root", "@lib/up/outside.tsg", {
    files: { ...roots.files, "lib/up": { link: ".." } },
  }),
  refusedImport("from-a-mount", "@data/outside.tsg", {
    clause: "safe-option-grants-one",
    options: [...(roots.options ?? []), ...mountOptions("data", "..", CLI_OPERATIONS)],
  }),
  refusedImport("no-option", CANARY.module, { clause: "safe-grants-nothing-else", options: [] }),
  refusedImport("module-not-utf8", "@lib/bad.tsg", {
    name: "CAP-AT-16/on-disk/module-not-utf8",
    clause: "module-must-be-utf8",
    files: { ...roots.files, "lib/bad.tsg": { hex: "2320ff0a" } },
  }),
  refusedImport("in-a-block", "", {
    name: "CAP-AT-16/on-disk/import-in-a-block",
    clause: ["no-import-at-run-time", "safe-import-root"],
    script: lines('print("started")', block("if true", 'import "@lib/plain.tsg"')),
  }),
  ...probed("import root", withModule, [
    {
      name: "CAP-AT-01/every-site/module",
      clause: "denial-holds-at-every-site",
      twin: RESOLVES,
      probes: [
        { call: "allowed_at_import", gives: returns("[]") },
        ...Object.entries(DENIED).map(([kind, probe]) => ({ ...probe, call: `try_${kind}()` })),
      ],
    },
    {
      name: "import-root/grants-nothing-else",
      clause: "safe-option-grants-one",
      twin: RESOLVES,
      probes: [
        ...Object.values(DENIED),
        ...["read_file", "path_exists"].map((name) => ({ call: `${name}("@lib/plain.tsg")`, gives: NO_FILESYSTEM })),
      ],
    },
  ]),
  {
    name: "import-root/read-before-the-script-starts",
    clause: "safe-import-root",
    twin: RESOLVES,
    options: ["--allow-import-root", "lib=lib", ...mountOptions("data", "lib", ["write", "create"])],
    files: { "lib/m.tsg": 'print("as linked")\n' },
    script: lines(attempt(`write_file("@data/m.tsg", ${literal(LEAKS)})`), 'import "@lib/m.tsg"'),
    expect: { stdout: "as linked\n", disk: { "lib/m.tsg": LEAKS } },
  },
];

export default cases("CAP-AT-23", onCli(entries));
