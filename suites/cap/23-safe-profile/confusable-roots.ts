/** CAP 14.1 as a model: a NAME has the folder and the operations of its own two options, whatever the other roots are. */
import { imports, moduleSaying } from "../../../harness/drivers/cli/crowd.ts";
import { allowed, DISK_CALLS, type Operation, reading, refused } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

interface Root {
  name: string;
  /** As the option spells it. The working folder is `work`. */
  path: string;
  folder: string;
  operations: readonly Operation[];
}

const READ = ["read"] as const;
const ALL_BUT_ONE = CLI_OPERATIONS.map((lacking) => CLI_OPERATIONS.filter((each) => each !== lacking).toReversed());

/** One folder under each of these rights. The first two are equal, and neither the first nor the last are the widest. */
const RIGHTS = [READ, READ, CLI_OPERATIONS, ...ALL_BUT_ONE, ["create", "write"] as const];
const SPELLINGS = ["../same", "../same/", "./../same", "$SCRATCH/same"];

const SAME_FOLDER: Root[] = [...RIGHTS.map(() => "../same"), ...SPELLINGS.slice(1)].map((path, index) => ({
  name: `same${index}`,
  path,
  folder: "same",
  operations: RIGHTS[index] ?? ALL_BUT_ONE[index % ALL_BUT_ONE.length] ?? READ,
}));

/** Narrow inside wide, and wide inside narrow, with the outer root first and last. */
const NESTED: Root[] = ["a", "a/in", "a/in/in", "b/in/in", "b/in", "b"].map((folder, index) => ({
  name: `nested${index}`,
  path: `../${folder}`,
  folder,
  operations: index % 3 === 1 ? CLI_OPERATIONS : READ,
}));

/** Names that fold to one another, or are words of the command or of its implementation language. */
const NAMES = ["data", "DATA", "Data", "dat", "data-1", "data_1", "data1", "data01", "read", "legacy0", "constructor"];
/** Paths that a shell, a list, a URL or a pattern would change. */
const PATHS = [
  "a=b=",
  "a,b",
  " padded ",
  "~",
  "$HOME",
  "st*",
  "x:y",
  "@data",
  "-dash",
  "a%20b",
  "a\\b",
  '"q"',
  "e\u0301",
];

const NAMED: Root[] = NAMES.map((name, index) => ({
  name,
  path: `../named/${index}`,
  folder: `named/${index}`,
  operations: index % 2 === 0 ? READ : ["metadata", "read"],
}));
const ODD: Root[] = PATHS.map((path, index) => ({
  name: `odd${index}`,
  path,
  folder: `work/${path}`,
  operations: READ,
}));

/** Each builtin through `root`, in its folder `below`, on entries that nothing else uses. */
function everyBuiltin({ name, folder, operations }: Root, below = ""): Probe[] {
  const place = { prefix: `@${name}${below}/`, folder: folder + below };
  return DISK_CALLS.map((builtin) =>
    builtin.needs.every((operation) => operations.includes(operation))
      ? allowed(builtin, place, `${name}-${builtin.name}`)
      : refused(builtin, place, raises("sandbox"), `${name}-${builtin.name}`),
  );
}

/** A rename needs Delete under the first name and Create under the second, also when both are one folder. */
function refusedRenames(roots: Root[]): Probe[] {
  return roots.flatMap((from) =>
    roots
      .filter((to) => !from.operations.includes("delete") || !to.operations.includes("create"))
      .map((to) => ({
        call: `rename("@${from.name}/stays", "@${to.name}/taken")`,
        gives: raises("sandbox"),
        files: { [`${from.folder}/stays`]: "kept" },
        leaves: { [`${to.folder}/taken`]: null },
      })),
  );
}

/** Only looks, since a path that is misread could lead anywhere. */
function looks({ name, folder, operations }: Root): Probe[] {
  const files = { [`${folder}/f`]: `of ${name}` };
  return [
    { ...reading(`@${name}/f`, returns(`of ${name}`)), files },
    {
      call: `is_file("@${name}/f")`,
      gives: operations.includes("metadata") ? returns(true) : raises("sandbox"),
      files,
    },
  ];
}

const MOUNTS = [...SAME_FOLDER, ...NESTED, ...NAMED, ...ODD];
/** Each folder is an import root too, under another NAME. */
const IMPORT_ROOTS = MOUNTS.map((root) => ({ ...root, name: `I${root.name}` }));

function onlyImports({ name, folder }: Root): Probe[] {
  const files = { [`${folder}/${name}.tsg`]: moduleSaying(name) };
  return [
    { ...imports(`@${name}/${name}.tsg`, name), files },
    { ...reading(`@${name}/${name}.tsg`, raises("sandbox")), files },
  ];
}

const PARTS: Record<string, [clause: string, probes: Probe[]]> = {
  "same-folder": [
    "cli-root-and-operations-pair",
    [...SAME_FOLDER.flatMap((root) => everyBuiltin(root)), ...refusedRenames(SAME_FOLDER.slice(1, 7))],
  ],
  nested: [
    "cli-root-and-operations-pair",
    NESTED.flatMap((root) => everyBuiltin(root, root.folder.endsWith("in/in") ? "" : "/in")),
  ],
  names: ["cli-mount-name", NAMED.flatMap(looks)],
  paths: ["safe-option-grants", ODD.flatMap(looks)],
  imports: ["safe-import-root", IMPORT_ROOTS.flatMap(onlyImports)],
};

const entries = probed(
  "confusable roots",
  {
    cwd: "work",
    options: [
      ...MOUNTS.flatMap(({ name, path, operations }) => mountOptions(name, path, operations)),
      ...IMPORT_ROOTS.flatMap(({ name, path }) => ["--allow-import-root", `${name}=${path}`]),
    ],
    files: Object.fromEntries(MOUNTS.map(({ folder }) => [folder, { dir: true }])),
    testsOptions: true,
  },
  Object.entries(PARTS).map(([name, [clause, probes]]) => ({
    name: `confusable-roots/${name}`,
    clause,
    twin: name === "imports" ? "import-root/resolves" : "grants/files",
    backends: "none",
    // Elsewhere some of these folders cannot be made.
    applies: () => process.platform === "linux",
    probes,
  })),
);

export default cases("CAP-AT-23", onCli(entries));
