/** Finds and loads a user's module. Only a worker calls this: a module may exit or hang as it loads. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { importModule, loadingAdvice } from "./typescript.ts";

const EXTENSIONS = [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".tsx", ".jsx"];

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

/** The main entry among a package's `exports`. */
function exportedBy(exports: unknown): unknown {
  if (typeof exports !== "object" || exports === null) return exports;
  const chosen = Object.entries(exports).find(([key]) =>
    [".", "0", "node", "import", "require", "default"].includes(key),
  );
  return exportedBy(chosen?.[1]);
}

/** The file that `path` stands for: itself, itself with an extension, or a folder's `main`, `exports` or index. */
export async function findModule(path: string): Promise<string | undefined> {
  const withExtensions = (stem: string): string[] => [stem, ...EXTENSIONS.map((extension) => stem + extension)];
  const manifest = join(path, "package.json");
  const fields = isFile(manifest) ? (await import("./documents.ts")).readJson(manifest) : undefined;
  const { main = exportedBy(Object(fields).exports) } = Object(fields);
  const entries = typeof main === "string" ? [join(path, main), join(path, main, "index")] : [];
  return [path, ...entries, join(path, "index")].flatMap(withExtensions).find(isFile);
}

/** Its default export, or else all its exports. */
export async function loadModule(file: string): Promise<unknown> {
  checkIsFile(file);
  try {
    const exports = await importModule(file);
    // A module compiled to CommonJS holds its default export one level further down.
    return await (exports.default?.default ?? exports.default ?? { ...exports });
  } catch (error) {
    const cause = String(error).replace(/\s*\n\s*/g, " ");
    throw new CannotRun(`cannot load ${file}: ${cause}${loadingAdvice(file, error)}`, { cause: error });
  }
}

/** The data of a YAML or JSON file, or the export of a module. */
export async function loadFile(file: string): Promise<unknown> {
  return isModule(file) ? loadModule(file) : (await import("./documents.ts")).readDocument(file);
}
