/** Finds and loads a user's module. Only a worker calls this: a module may exit or hang as it loads. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CannotRun } from "../../harness/errors.ts";

const EXTENSIONS = [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"];

/** Where the kit itself is TypeScript, its workers start with tsx. */
let typeScriptReady: Promise<unknown> | undefined = import.meta.url.endsWith(".ts") ? Promise.resolve() : undefined;

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Reading a pipe or a device might never end. */
export function checkIsFile(path: string): void {
  if (isFile(path)) return;
  if (!existsSync(path)) throw new CannotRun(`cannot read ${path}: there is no such file`);
  const kind = statSync(path).isDirectory() ? "a folder" : "a pipe or a device";
  throw new CannotRun(`cannot read ${path}: it is ${kind}, and a file is needed`);
}

export function isModule(path: string): boolean {
  return EXTENSIONS.some((extension) => path.endsWith(extension));
}

/** The file that `path` stands for: itself, itself with an extension, or a folder's `main` or index. */
export async function findModule(path: string): Promise<string | undefined> {
  const withExtensions = (stem: string): string[] => [stem, ...EXTENSIONS.map((extension) => stem + extension)];
  const manifest = join(path, "package.json");
  const fields = isFile(manifest) ? (await import("./documents.ts")).readJson(manifest) : undefined;
  const main = (fields as { main?: unknown } | null | undefined)?.main;
  const entries = typeof main === "string" ? [join(path, main), join(path, main, "index")] : [];
  return [path, ...entries, join(path, "index")].flatMap(withExtensions).find(isFile);
}

/** Its default export, or else all its exports. */
export async function loadModule(file: string): Promise<unknown> {
  checkIsFile(file);
  if (/\.[cm]?ts$/.test(file)) {
    typeScriptReady ??= Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]).then((hooks) =>
      hooks.map(({ register }) => register()),
    );
    await typeScriptReady;
  }
  try {
    const exports = await import(pathToFileURL(file).href);
    // A module compiled to CommonJS holds its default export one level further down.
    return await (exports.default?.default ?? exports.default ?? { ...exports });
  } catch (error) {
    throw new CannotRun(`cannot load ${file}: ${String(error).replace(/\s*\n\s*/g, " ")}`, { cause: error });
  }
}

/** The data of a YAML or JSON file, or the export of a module. */
export async function loadFile(file: string): Promise<unknown> {
  return isModule(file) ? loadModule(file) : (await import("./documents.ts")).readDocument(file);
}
