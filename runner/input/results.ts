import { existsSync } from "node:fs";
import { join } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { Results } from "../../reports/results.ts";
import { parseAs, readJson } from "./documents.ts";
import { isFile } from "./modules.ts";

/** `path` is a results file, or the folder of `--out`. */
export async function readResults(path: string): Promise<Results> {
  const file = existsSync(`${path}/.`) && !isFile(path) ? join(path, "results.json") : path;
  if (file !== path && !existsSync(file)) throw new CannotRun(`${path} holds no results.json: did its run start?`);
  const data = readJson(file);
  const version = (data as Partial<Results> | null)?.schemaVersion;
  if (version === undefined) throw new CannotRun(`${file} is not a results file: it has no schemaVersion`);
  return parseAs(Results, data, file);
}
