import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { plainTextAt } from "./owned-files.ts";
import type { CaseResult } from "./results.ts";

function endingFor(table: unknown): string {
  return `-${createHash("sha256").update(JSON.stringify(table)).digest("hex").slice(0, 12)}.json`;
}

/**
 * Where a case's shrunk failure is saved, under the report folder. The name holds a hash of the rows, so a later run
 * never overwrites a failure that it may not find again.
 */
export function replayPath({ id, evidence }: CaseResult): string {
  return `replay/${id.slice(0, 80).replace(/[^A-Za-z0-9-]+/g, "_")}${endingFor(evidence?.replay ?? null)}`;
}

function holdsWhatItsNameSays(path: string): boolean {
  try {
    return path.endsWith(endingFor(JSON.parse(plainTextAt(path) ?? "")));
  } catch {
    return false;
  }
}

/** What stands where a run may need to save a failure: an edited replay, or a file in place of their folder. */
export function inTheWayOfReplays(folder: string): string[] {
  const replays = join(folder, "replay");
  if (plainTextAt(replays) === undefined) return [];
  if (!statSync(replays, { throwIfNoEntry: false })?.isDirectory()) return [replays];
  return readdirSync(replays)
    .map((name) => join(replays, name))
    .filter((path) => /-[0-9a-f]{12}\.json$/.test(path) && !holdsWhatItsNameSays(path));
}
