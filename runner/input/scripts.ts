/** Finds the `.tsg` files that `--cases` names by a file, a folder or a glob, and reads what lies beside them. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { fileEntry } from "../../fakes/directory/contents.ts";
import type { Tree, TreeEntry } from "../../fakes/tree.ts";
import type { Case } from "../../harness/case.ts";
import { CannotRun } from "../../harness/errors.ts";
import { ownScriptCases } from "../../harness/models/comparison/cases.ts";
import { importsOf, isScript, withOwnTemporaryFolder } from "../../harness/models/comparison/own-script.ts";
import { isFile } from "./modules.ts";

const NOT_COPIED = [".git", "node_modules", "target"];
/** Every run of every script gets a copy of its own. */
const MOST_COPIED = { files: 5000, mebibytes: 32 };

function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/**
 * The paths from `top`, of which a folder's ends in `/`. Links are followed, so that no copy leads back to the user's
 * files. One may lead to a whole disk, so the walk must stop at the limit, which a glob cannot.
 */
function entriesIn(top: string): string[] {
  const entries: string[] = [];
  let bytes = 0;
  const walk = (prefix: string, above: string[]): void => {
    const real = realpathSync(join(top, prefix));
    if (above.includes(real)) return;
    for (const name of readdirSync(real).sort()) {
      const found = existsSync(join(real, name)) ? statSync(join(real, name)) : undefined;
      if (!found?.isFile() && (!found?.isDirectory() || NOT_COPIED.includes(name))) continue;
      entries.push(found.isFile() ? prefix + name : `${prefix}${name}/`);
      bytes += found.isFile() ? found.size : 0;
      if (entries.length > MOST_COPIED.files || bytes > MOST_COPIED.mebibytes * 2 ** 20) {
        throw new Error(
          `each run gets a copy of ${top}, which holds more than ${MOST_COPIED.files} files or ${MOST_COPIED.mebibytes} MiB: name a folder with only the scripts and what they use`,
        );
      }
      if (found.isDirectory()) walk(`${prefix}${name}/`, [...above, real]);
    }
  };
  walk("", []);
  return entries;
}

/** The folder to copy, and which of its files are meant. A name that exists is never taken for a glob. */
function selectionOf(path: string): { folder: string; matches(file: string): boolean } {
  if (isFile(path)) return { folder: dirname(path), matches: (file) => file === basename(path) };
  let folder = path;
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return { folder, matches: picomatch(withSlashes(relative(folder, path)) || "**") };
}

/** What the folder holds, and the modules that `scripts` import from elsewhere, by absolute path. */
function contentsOf(folder: string, entries: string[], scripts: string[]): Map<string, TreeEntry> {
  const files = entries.map((entry) => join(folder, entry)).filter(isFile);
  const folders = entries.filter((entry) => entry.endsWith("/")).map((entry) => resolve(folder, entry));
  const contents = new Map<string, TreeEntry>(folders.map((path) => [path, { dir: true }]));
  for (const file of files) contents.set(file, fileEntry(readFileSync(file)));
  const modules = new Set(scripts.map((script) => join(folder, script)));
  for (const file of modules) {
    const source = contents.get(file) ?? fileEntry(readFileSync(file));
    contents.set(file, typeof source === "string" ? withOwnTemporaryFolder(source) : source);
    for (const specifier of importsOf(source)) {
      const imported = join(dirname(file), specifier);
      if (isFile(imported)) modules.add(imported);
    }
  }
  return contents;
}

function commonFolder(folder: string, paths: string[]): string {
  const holdsAll = paths.every((path) => relative(folder, path).split(sep)[0] !== "..");
  return holdsAll ? folder : commonFolder(dirname(folder), paths);
}

/** A character that an ID cannot hold becomes `+` and its bytes in hex. */
function nameOf(path: string): string {
  return path.replace(/\.tsg$/, "").replace(/[^\w./-]+/gu, (text) => `+${Buffer.from(text).toString("hex")}+`);
}

export function casesFromScripts(given: string, callerFolder: string): Case[] {
  try {
    const { folder, matches } = selectionOf(resolve(callerFolder, given));
    const entries = entriesIn(folder);
    const scripts = entries.filter((entry) => isScript(entry) && matches(entry));
    if (scripts.length === 0) throw new Error("there is no such table, and it names no .tsg file");
    const contents = contentsOf(folder, entries, scripts);
    const top = commonFolder(folder, [...contents.keys()]);
    const fromTop = (path: string): string => withSlashes(relative(top, path));
    const files: Tree = Object.fromEntries([...contents].map(([path, entry]) => [fromTop(path), entry]));
    return scripts.flatMap((script) => {
      const name = nameOf(folder === callerFolder ? script : `${basename(folder)}/${script}`);
      const file = join(folder, script);
      return ownScriptCases(name, { files, path: fromTop(file), origin: relative(callerFolder, file) });
    });
  } catch (error) {
    throw new CannotRun(`${given}: ${(error as Error).message}`, { cause: error });
  }
}
