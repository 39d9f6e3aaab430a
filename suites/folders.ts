/** Finds the case files. The build replaces this module by one that imports the same files by name. */
import { readdirSync } from "node:fs";
import type { Suite } from "./index.ts";

function filesIn(folder: string): string[] {
  return readdirSync(new URL(folder, import.meta.url)).map((name) => `${folder}/${name}`);
}

/** The case files of each requirement's folder, such as `cap/06-clock`, and of the prerequisites. */
export const CASE_FILES: Record<string, string[]> = Object.fromEntries(
  ["language", ...["cap", "tm", "acl"].flatMap(filesIn)].map((folder) => [
    folder,
    filesIn(folder).filter((file) => /(?<!\/clauses)\.ts$/.test(file)),
  ]),
);

export function loadFolder(folder: string): Promise<Partial<Suite>[]> {
  return Promise.all((CASE_FILES[folder] ?? []).map((file) => import(new URL(file, import.meta.url).href)));
}

export const FOLDERS: string[] = Object.keys(CASE_FILES);
