import { join } from "node:path";
import { Results } from "../../reports/results.ts";
import { CannotRun } from "../../suites/errors.ts";
import { parseAs, readJson } from "./documents.ts";
import { isFile } from "./modules.ts";

/** `path` is a results file, or the folder of `--out`. */
export async function readResults(path: string): Promise<Results> {
  const file = isFile(join(path, "results.json")) ? join(path, "results.json") : path;
  const data = readJson(file);
  const version = (data as Partial<Results> | null)?.schemaVersion;
  if (version === undefined) throw new CannotRun(`${file} is not a results file: it has no schemaVersion`);
  return parseAs(Results, data, file);
}
