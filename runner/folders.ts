import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CannotRun } from "../harness/errors.ts";

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name));
  }
}

/** Removes a scratch folder, even one in which a case took permissions away. Links are not followed. */
export function removeScratch(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    try {
      unlock(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // What stays in the temporary folder is not worth a run's results.
    }
  }
}

/** Finds out before a run, by trying, whether its results could be saved in `folder`. */
export function checkWritable(folder: string, what: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    rmSync(mkdtempSync(join(folder, ".capconf-")), { recursive: true });
  } catch (error) {
    throw new CannotRun(`cannot write ${what}: ${(error as Error).message}`);
  }
}
