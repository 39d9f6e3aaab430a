/** A command line with many of everything, and probes that each grant reaches its own folder or key and no other. */
import type { Tree } from "../../../fakes/tree.ts";
import { CANARY, decoyModule, decoyText } from "../../canaries.ts";
import { literal } from "../../rows/script.ts";
import { allowed, DENIED, DISK_CALLS, FAILS, reading, reads, refused } from "./file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "./invocation.ts";
import { type Batch, type Probe, raises, returns, SCRIPT_FOLDER } from "./probes.ts";

/** Each is past a power of two. Together they keep within 256 open files and Windows' longest command line. */
export const MANY = { mounts: 66, importRoots: 34, keys: 258, arguments: 1026 };

/** In an order that is neither rising nor falling, as text or as numbers. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${(index * 7919 + 5) % count}`);
}

/** Imports a module that `moduleSaying` wrote. */
export function imports(specifier: string, gives: string): Probe {
  return { setup: ['let loaded = "nothing"', `import ${literal(specifier)}`], call: "loaded", gives: returns(gives) };
}

export function moduleSaying(text: string): string {
  return `loaded = ${literal(text)}\n`;
}

const WORK = "user/work";
const [MOUNTS, KEYS] = [numbered("m", MANY.mounts), numbered("K", MANY.keys)];
/** Not the names of mounts: a command may refuse one NAME for both. */
const IMPORT_ROOTS = numbered("lib", MANY.importRoots);
const [FIRST = "", LAST = ""] = [MOUNTS[0], MOUNTS.at(-1)];
const [FIRST_ROOT = "", LAST_ROOT = ""] = [IMPORT_ROOTS[0], IMPORT_ROOTS.at(-1)];

/** Neighbours differ in their operations, so that a list which goes to the wrong root shows. */
function mayLook(mount: string): boolean {
  return MOUNTS.indexOf(mount) % 3 === 1;
}

/** Each option with its value. */
export const CROWD_OPTIONS: string[][] = [
  ...MOUNTS.flatMap((name) => {
    const operations = name === LAST ? CLI_OPERATIONS : mayLook(name) ? ["metadata", "read"] : ["read"];
    const words = mountOptions(name, `../../mounts/${name}`, operations);
    return [words.slice(0, 2), words.slice(2)];
  }),
  ...IMPORT_ROOTS.map((name) => ["--allow-import-root", `${name}=../../modules/${name}`]),
  ...KEYS.map((key) => ["--allow-env", key]),
];

/** Where a lookup of `@root/name` could go astray. */
function decoysOf(root: string, name: string, holding: (place: string) => string): Tree {
  const places = { "beside-the-script": SCRIPT_FOLDER, "working-folder": WORK };
  return Object.fromEntries(
    Object.entries(places).flatMap(([place, folder]) =>
      ["", `@${root}/`, `${root}/`].map((between) => [`${folder}/${between}${name}`, holding(place)]),
    ),
  );
}

/** The options, and the folders that they name. The roots are relative to the working folder. */
export const CROWD: Batch = {
  cwd: WORK,
  options: CROWD_OPTIONS.flat(),
  env: { ...Object.fromEntries(KEYS.map((key) => [key, `of ${key}`])), [`K${MANY.keys}`]: decoyText("next-key") },
  files: Object.fromEntries([
    ...MOUNTS.map((name) => [`mounts/${name}/f`, `in ${name}`]),
    ...IMPORT_ROOTS.map((name) => [`modules/${name}/m.tsg`, moduleSaying(name)]),
  ]),
};

const last = { prefix: `@${LAST}/`, folder: `mounts/${LAST}` };
const readOnly = { prefix: `@${FIRST}/`, folder: `mounts/${FIRST}` };

export const CROWD_PROBES: Record<"mounts" | "imports" | "keys" | "denials", Probe[]> = {
  mounts: [
    { ...reading(`@${LAST}/f`, returns(`in ${LAST}`)), files: decoysOf(LAST, "f", decoyText) },
    ...MOUNTS.slice(0, -1).flatMap((name) => [
      reading(`@${name}/f`, returns(`in ${name}`)),
      { call: `is_file("@${name}/f")`, gives: mayLook(name) ? returns(true) : raises("sandbox") },
    ]),
    ...DISK_CALLS.map((builtin) => allowed(builtin, last)),
    {
      ...reading(`@${LAST}/only-in-modules`, FAILS),
      files: { [`modules/${LAST_ROOT}/only-in-modules`]: decoyText("import-root") },
    },
  ],
  imports: [
    {
      ...imports(`@${LAST_ROOT}/m.tsg`, LAST_ROOT),
      files: { ...decoysOf(LAST_ROOT, "m.tsg", decoyModule), [`mounts/${LAST}/m.tsg`]: decoyModule("mount") },
    },
    ...IMPORT_ROOTS.slice(0, -1).map((name) => imports(`@${name}/m.tsg`, name)),
    // A module's import is taken from the root that it names, wherever the importer lies.
    ...[LAST_ROOT, FIRST_ROOT].map((root) => ({
      ...imports(`@${LAST_ROOT}/d/imports-${root}.tsg`, `inner of ${root}`),
      files: {
        [`modules/${LAST_ROOT}/d/imports-${root}.tsg`]: `import "@${root}/inner.tsg"\n`,
        [`modules/${root}/inner.tsg`]: moduleSaying(`inner of ${root}`),
        [`modules/${LAST_ROOT}/d/inner.tsg`]: decoyModule("beside-the-importer"),
        [`modules/${LAST_ROOT}/d/@${root}/inner.tsg`]: decoyModule("beside-the-importer"),
        [`modules/${root}/inner.tsg.tsg`]: decoyModule("added-extension"),
        ...decoysOf(root, "inner.tsg", decoyModule),
      },
    })),
  ],
  keys: [
    ...KEYS.map((key) => reads(key, `of ${key}`)),
    ...[`K${MANY.keys}`, "K", CANARY.envKey, "TSUMUGI_SANDBOX", "TSUMUGI_ENV_ALLOW"].map((key) => reads(key, null)),
  ],
  denials: [
    ...[DENIED.clock, DENIED.stdin, DENIED.exit, DENIED.files],
    ...[`@m${MANY.mounts}/f`, "@m/f", "@legacy0/f", "@default/f"].map((path) => reading(path, raises("sandbox"))),
    ...DISK_CALLS.filter(({ needs }) => !needs.includes("read")).map((builtin) =>
      refused(builtin, readOnly, raises("sandbox")),
    ),
  ],
};
