import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { globSync } from "tinyglobby";
import { SPECS, type Spec } from "../../adapter/names.ts";
import type { Case } from "../../harness/case.ts";
import { SUITES } from "../../suites/index.ts";
import { comparisonsOf } from "../../suites/tm/17-backends/derived.ts";
import type { Fault, Patch } from "./patch.ts";

const here = dirname(fileURLToPath(import.meta.url));

/** `area` is the name of the file or folder that holds it. */
async function load<T>(folder: string): Promise<(T & { area: string })[]> {
  const files = globSync("**/*.ts", { cwd: join(here, folder) }).sort();
  const lists = files.map(async (file) => {
    const area = basename(file.split("/")[0] as string, ".ts");
    const module: { default?: T[] } = await import(pathToFileURL(join(here, folder, file)).href);
    return (module.default ?? []).map((patch) => ({ ...patch, area }));
  });
  return (await Promise.all(lists)).flat();
}

export const loadFaults = () => load<Fault>("seeded");
export const loadVariants = () => load<Patch>("legal");

/** Every built-in case of these revisions, less those that a preflight adds. */
export async function loadCases(specs: readonly Spec[] = SPECS): Promise<Case[]> {
  const key = ({ surface, id }: Case): string => `${surface} ${id}`;
  const cases: Case[] = [];
  for (const spec of specs) {
    const earlier = new Set(cases.map(key));
    const suites = await Promise.all(SUITES.map((entry) => entry.load(spec)));
    for (const each of suites.flatMap((suite) => suite.default)) if (!earlier.has(key(each))) cases.push(each);
  }
  return [...cases, ...comparisonsOf(cases)];
}
