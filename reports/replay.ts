import { createHash } from "node:crypto";
import type { CaseResult } from "./results.ts";

/**
 * Where a case's shrunk failure is saved, under the report folder. The name holds a hash of the rows, so a later run
 * never overwrites a failure that it may not find again.
 */
export function replayPath({ id, evidence }: CaseResult): string {
  const hash = createHash("sha256").update(JSON.stringify(evidence?.replay ?? null));
  return `replay/${id.slice(0, 80).replace(/[^A-Za-z0-9-]+/g, "_")}-${hash.digest("hex").slice(0, 12)}.json`;
}
