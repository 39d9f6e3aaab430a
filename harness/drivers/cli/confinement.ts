/** Checks that the paths which a command row writes out stay in the scratch folder. A script may still compute others. */
import type { Tree } from "../../../fakes/tree.ts";
import type { Row } from "../../rows/schema.ts";
import { SCRATCH } from "./invocation.ts";

const ABSOLUTE = /^([\\/]|[A-Za-z]:)/;
const MOST_LINKS = 8;
/** These choose the program that runs, or load code into it, as a wrapper would. */
const LOADER_VARIABLE = /^((DY)?LD_|NODE_|PYTHON|RUBY|PERL|_?JAVA_|JDK_|DOTNET_|BASH_)|^(PATH|HOME|ENV|GCONV_PATH)$/i;
/** A literal that is imported, or given to a file builtin as a path. */
const SCRIPT_PATH =
  /"(?<=(?:\bimport\s+|\b(?:\w+_(?:file|dir)|read_lines|mkdir|remove|rename|path_exists|file_size)\(\s*|\brename\([^,()]*,\s*)")(.*?)"/g;

export function pathsNamedIn(sources: unknown[]): string[] {
  const texts = sources.filter((text) => typeof text === "string");
  return texts.flatMap((source) => [...source.matchAll(SCRIPT_PATH)].map(([, path = ""]) => path));
}

/** Ignores case, as some disks do. */
function entryAt(files: Tree, names: string[]): Tree[string] | undefined {
  return Object.entries(files).find(([path]) => path.toLowerCase() === names.join("/").toLowerCase())?.[1];
}

/** Where `path` leads from the folder `from`, through the row's links. Undefined if it leaves the scratch folder. */
export function resolved(path: string, from: string[], files: Tree, links = 0): string[] | undefined {
  const [first, ...rest] = path.split(/[\\/]/);
  if (ABSOLUTE.test(path) || links > MOST_LINKS) return undefined;
  let at: string[] | undefined = first === SCRATCH ? [] : from;
  for (const name of first === SCRATCH ? rest : [first ?? "", ...rest]) {
    if (!at || name.includes(SCRATCH) || (name === ".." && at.length === 0)) return undefined;
    if (name === "" || name === ".") continue;
    const entry = entryAt(files, [...at, name]);
    if (name === "..") at = at.slice(0, -1);
    else at = typeof entry === "object" && "link" in entry ? resolved(entry.link, at, files, links + 1) : [...at, name];
  }
  return at;
}

/** Whether the kit can make or read `path` itself: it has ordinary names, and only folders above it. */
function isPlain(path: string, files: Tree): boolean {
  const names = path.split("/");
  return names.every((name, index) => {
    const above = entryAt(files, names.slice(0, index));
    return !/^\.{0,2}$|[\\:\0]/.test(name) && (above === undefined || (typeof above === "object" && "dir" in above));
  });
}

/** What makes the row unsafe to run, if anything does. */
export function unsafePart(row: Row): string | undefined {
  const { files = {}, cwd = ".", env = {}, options = [], arguments: words = [], script, stdin, expect } = row;
  const variable = Object.keys(env).find((key) => LOADER_VARIABLE.test(key) || !/^[^=\0]+$/.test(key));
  if (variable !== undefined) return `may not set the variable ${JSON.stringify(variable)}: a target's cli.env can`;

  const checked = [expect].flat().flatMap(({ disk = {} }) => Object.keys(disk));
  const odd = [...Object.keys(files), ...checked].find((path) => !isPlain(path, files));
  if (odd !== undefined || (cwd !== "." && !isPlain(`${cwd}/main.tsg`, files))) {
    return `names ${JSON.stringify(odd ?? cwd)}: give a path inside the scratch folder, such as data/f, through folders only`;
  }

  const paths = [
    ...Object.keys(files).map((path) => `${SCRATCH}/${path}`),
    ...[...options, ...words].flatMap((word) => [
      word.replace(/=\$SCRATCH.*/, ""),
      word.replace(/^(--[\w-]+=)?[^=]*=/, ""),
    ]),
    ...Object.entries(env).flatMap(([key, value]) => (/^TSUMUGI_SANDBOX$/i.test(key) ? value.split(/\s*,\s*/) : [])),
    ...pathsNamedIn([script, stdin, ...Object.values(files)]),
  ];
  const outside = paths.find((path) => !resolved(path.trim(), cwd === "." ? [] : cwd.split("/"), files));
  return (
    outside && `names ${JSON.stringify(outside)}, which leads out of the scratch folder: begin it with ${SCRATCH}/`
  );
}
