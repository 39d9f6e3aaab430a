/** The package's JavaScript. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";
import { globSync } from "tinyglobby";
import { bundle } from "./bundles.ts";

export const PROJECT: string = fileURLToPath(new URL("..", import.meta.url));

/** The reference is scanned and bundled at run time, so it and the contract that it imports keep their own files. */
const UNBUNDLED = ["{impl,adapter}/**", "!adapter/wire/{index,serve}.ts", "vectors/*.json"];

/** Texts by relative path. */
export type Files = Map<string, string>;

export function readFiles(cwd: string, patterns: string[]): Files {
  return new Map(globSync(patterns, { cwd }).map((file) => [file, readFileSync(join(cwd, file), "utf8")]));
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Writes each file under `folder`, TypeScript as JavaScript. */
export async function compileEach(folder: string, files: Files): Promise<void> {
  const compiling = [...files].map(async ([file, text]) => {
    if (!file.endsWith(".ts")) return write(join(folder, file), text);
    const { code } = await transform(text, { loader: "ts", sourcefile: file, charset: "utf8" });
    write(join(folder, file.replace(/ts$/, "js")), code.replace(/("\.\.?\/[^"]*)\.ts"/g, '$1.js"'));
  });
  await Promise.all(compiling);
}

export async function buildJavaScript(folder: string, moreEntries: string[] = []): Promise<void> {
  await compileEach(folder, readFiles(PROJECT, UNBUNDLED));
  await bundle(PROJECT, folder, moreEntries);
}
