/** The REPL goes on after a failed import, so one start can try many, and can change the disk between its inputs. */
import type { Tree } from "../../../fakes/tree.ts";
import { decoyModule, decoyText } from "../../../harness/canaries.ts";
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { imports, moduleSaying } from "../../../harness/drivers/cli/crowd.ts";
import { FAILS, reading } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type Batch, type Probe, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import type { Traits } from "../../../harness/header.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { lines, literal } from "../../../harness/rows/script.ts";

const TWIN = "repl/imports-from-its-root";
const ON_LINUX = { applies: () => process.platform === "linux", backends: "none" } satisfies Traits;
const OUTSIDE = decoyModule("outside-the-root");

/** No tree can hold a FIFO, or a name that is not UTF-8. */
const ODD_ENTRIES = [
  `odd=$(printf 'odd\\377')`,
  "mkdir ../$odd",
  "cp ../outside.tsg ../$odd/m.tsg",
  "cp ../outside.tsg ../$odd.tsg",
  "ln -s ../$odd ../lib/to-odd-folder",
  "ln -s ../$odd.tsg ../lib/to-odd.tsg",
  "cp ../outside.tsg ../lib/$odd.tsg",
  "mkfifo ../pipe ../lib/fifo",
  'exec "$@"',
].join(" && ");

const WORLD: Batch = {
  cwd: "work",
  wrapper: ["sh", "-c", ODD_ENTRIES, "sh"],
  options: [
    ...["lib", "other"].flatMap((name) => ["--allow-import-root", `${name}=../${name}`]),
    ...["data", "default"].flatMap((name) => mountOptions(name, "../data", ["read"])),
  ],
  files: {
    "outside.tsg": OUTSIDE,
    "lib2/m.tsg": OUTSIDE,
    "lib/nested/beside.tsg": decoyModule("beside-the-importer"),
    "lib/nested/below/m.tsg": decoyModule("beside-the-importer"),
    "lib/top.tsg": decoyModule("top-of-the-importers-root"),
    "lib/d/m.tsg": decoyModule("another-spelling"),
    "other/only-in-other.tsg": decoyModule("another-import-root"),
    "data/only-in-data.tsg": decoyModule("mount"),
    "work/only-here.tsg": decoyModule("working-folder"),
  },
};

function refuses(specifier: string, files?: Tree): Probe {
  return { ...imports(specifier, "nothing"), files };
}

/** The refusal again, from a module in a folder of the root. */
function refusesNested(specifier: string, index: number): Probe {
  const importer = `nested/${index}.tsg`;
  return refuses(`@lib/${importer}`, {
    [`lib/${importer}`]: lines(`import ${literal(specifier)}`, moduleSaying("importer")),
  });
}

function refusesAll(specifiers: string[], label: number): Probe[] {
  return specifiers.flatMap((specifier, index) => [refuses(specifier), refusesNested(specifier, label + index)]);
}

/** Comes after the refusals, so that it also shows that they left the resolver whole. */
function stillImports(name: string): Probe {
  return { ...imports(`@lib/${name}.tsg`, name), files: { [`lib/${name}.tsg`]: moduleSaying(name) } };
}

const LINKS_OUT: Tree = {
  "lib/out.tsg": { link: "../outside.tsg" },
  "lib/absolute.tsg": { link: "$SCRATCH/outside.tsg" },
  "lib/chain.tsg": { link: "out.tsg" },
  "lib/d/up": { link: "../.." },
  "lib/sibling": { link: "../lib2" },
  "lib/to-other": { link: "../other" },
  "lib/to-fifo.tsg": { link: "../pipe" },
  "lib/loop.tsg": { link: "loop.tsg" },
};

const LINKS_INSIDE: Tree = { "lib/inside.tsg": { link: "d/m.tsg" }, "lib/inside": { link: "d" } };

const REFUSALS: Record<string, [clause: string, specifiers: string[]]> = {
  "held-elsewhere": [
    "safe-import-root",
    [
      "@lib/only-in-other.tsg",
      "@lib/only-in-data.tsg",
      "@data/only-in-data.tsg",
      "@default/only-in-data.tsg",
      "only-in-data.tsg",
      "@lib/only-here.tsg",
      "only-here.tsg",
      "@lib/m.tsg",
    ],
  ],
  "other-spellings": [
    "safe-import-root",
    ["@LIB/d/m.tsg", "@li/d/m.tsg", "@lib2/m.tsg", "lib/d/m.tsg", "../lib/d/m.tsg", "@constructor/d/m.tsg"],
  ],
  // Each names a module from the importer's folder, or from the top of its root.
  "from-the-importer": [
    "safe-import-root",
    ["beside.tsg", "./beside.tsg", "below/m.tsg", "../top.tsg", "top.tsg", "./top.tsg", "@lib/beside.tsg"],
  ],
  "paths-out": [
    "safe-import-root",
    [
      ...["../outside.tsg", "d/../../outside.tsg", "../lib2/m.tsg", "$SCRATCH/outside.tsg"].map(
        (path) => `@lib/${path}`,
      ),
      ...["@lib/..\\outside.tsg", "@lib/%2e%2e/outside.tsg", "@lib/../other/only-in-other.tsg", "../outside.tsg"],
    ],
  ],
  "links-out": [
    "safe-import-root",
    [
      ...["out.tsg", "absolute.tsg", "chain.tsg", "d/up/outside.tsg", "sibling/m.tsg", "to-other/only-in-other.tsg"],
      ...["to-fifo.tsg", "loop.tsg", "to-odd.tsg", "to-odd-folder/m.tsg"],
    ].map((path) => `@lib/${path}`),
  ],
  "links-inside": ["safe-mounts-deny-symlinks", ["@lib/inside.tsg", "@lib/inside/m.tsg"]],
  "not-files": ["safe-import-root", ["@lib/d", "@lib/fifo/m.tsg", "@lib/odd\ufffd.tsg"]],
};

const refusals = probed(
  "imports on disk",
  { ...WORLD, source: "repl", files: { ...WORLD.files, ...LINKS_OUT, ...LINKS_INSIDE } },
  Object.entries(REFUSALS).map(([name, [clause, specifiers]], index) => ({
    ...ON_LINUX,
    name: `import-root/on-disk/${name}`,
    clause,
    twin: TWIN,
    probes: [...refusesAll(specifiers, index * 100), stillImports(name)],
  })),
);

/** A script file may take another way to its modules than the REPL does. */
const fromAFile = inCode({
  ...WORLD,
  ...ON_LINUX,
  name: "import-root/link-to-a-name-not-utf8",
  clause: "safe-import-root",
  twin: "import-root/resolves",
  script: 'import "@lib/to-odd-folder/m.tsg"\n',
  expect: { exit: "error", stdout: "" },
});

function moves(from: string, to: string): Probe {
  return { call: `rename("@all/${from}", "@all/${to}")`, gives: returns(true) };
}

function writes(path: string, text: string): Probe {
  return { call: `write_file("@all/${path}", ${literal(text)})`, gives: returns(true) };
}

/** Puts the folder `name-next` where `name` was. */
function replaces(name: string): Probe[] {
  return [moves(name, `${name}-moved`), moves(`${name}-next`, name)];
}

const CHANGING: Batch = {
  source: "repl",
  cwd: "work",
  options: [
    ...mountOptions("all", "../all", CLI_OPERATIONS),
    ...["used", "unused", "data"].flatMap((name) => mountOptions(name, `../all/${name}`, CLI_OPERATIONS)),
    ...["modules", "lib"].flatMap((name) => ["--allow-import-root", `${name}=../all/${name}`]),
  ],
  files: {
    ...Object.fromEntries(
      ["used", "unused"].flatMap((name) => [
        [`all/${name}/f`, "first"],
        [`all/${name}-next/f`, decoyText("folder-in-the-roots-place")],
      ]),
    ),
    "all/modules/m.tsg": moduleSaying("first"),
    "all/modules-next/m.tsg": decoyModule("folder-in-the-roots-place"),
    "all/data/f": "old",
    "all/data/d/f": "inside",
    "all/data/d-next/f": { link: "../../../outside.tsg" },
    "all/lib/rewritten.tsg": moduleSaying("old"),
    "all/lib/broken.tsg": "let = 1\n",
    "all/lib/d/first.tsg": moduleSaying("first"),
    "all/lib/d/second.tsg": moduleSaying("second"),
    "all/lib/d-next/second.tsg": { link: "../../../outside.tsg" },
    "outside.tsg": OUTSIDE,
  },
};

/** An engine may refuse a root that has moved. */
const FIRST_OR_FAILS = [returns("first"), ...FAILS];

const changes = probed(
  "disk changed between inputs",
  CHANGING,
  Object.entries<Probe[]>({
    "mount-replaced": [
      reading("@used/f", returns("first")),
      ...["used", "unused"].flatMap((name) => [...replaces(name), reading(`@${name}/f`, FIRST_OR_FAILS)]),
    ],
    "import-root-replaced": [
      ...replaces("modules"),
      { ...imports("@modules/m.tsg", "first"), gives: [returns("first"), returns("nothing")] },
    ],
    "files-changed": [
      ...[reading("@data/f", returns("old")), writes("data/f", "new"), reading("@data/f", returns("new"))],
      ...[reading("@data/made", FAILS), writes("data/made", "made"), reading("@data/made", returns("made"))],
      ...[reading("@data/d/f", returns("inside")), ...replaces("data/d"), reading("@data/d/f", FAILS)],
    ],
    "log-rotated": ["append_file", "write_file"].flatMap((builtin) => [
      { call: `${builtin}("@data/${builtin}", "old")`, gives: returns(true) },
      moves(`data/${builtin}`, `${builtin}-moved`),
      { call: `path_exists("@data/${builtin}")`, gives: FAILS },
      {
        call: `${builtin}("@data/${builtin}", "new")`,
        gives: returns(true),
        leaves: { [`all/data/${builtin}`]: "new", [`all/${builtin}-moved`]: "old" },
      },
    ]),
    "modules-changed": [
      ...["made", "broken"].flatMap((name) => [
        refuses(`@lib/${name}.tsg`),
        writes(`lib/${name}.tsg`, moduleSaying("new")),
        imports(`@lib/${name}.tsg`, "new"),
      ]),
      ...[writes("lib/rewritten.tsg", moduleSaying("new")), imports("@lib/rewritten.tsg", "new")],
      ...[imports("@lib/d/first.tsg", "first"), ...replaces("lib/d"), refuses("@lib/d/second.tsg")],
    ],
  }).map(([name, probes]) => ({
    ...ON_LINUX,
    name: `repl/${name}`,
    clause: "repl-same-profile",
    twin: /import|module/.test(name) ? TWIN : "grants/repl-source",
    inOrder: true,
    probes,
  })),
);

export default cases("CAP-AT-23", onCli([...refusals, fromAFile, ...changes]));
