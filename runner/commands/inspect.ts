import { CannotRun } from "../../harness/errors.ts";
import { type RunOptions, settingsOf } from "../options.ts";
import { matcherOf } from "../plan/selectors.ts";
import { Pool, starting } from "../pool/pool.ts";
import type { CaseInfo, Detail } from "../pool/protocol.ts";

/** The cases of a selection. A worker lists them, because a target or a table may be a user's module. */
export async function inspect(options: RunOptions, details: Detail[] = [], replacing?: string): Promise<CaseInfo[]> {
  const settings = settingsOf(options);
  settings.target.replacing = replacing;
  const pool = new Pool(settings);
  return starting(pool.spawn().request("inspect", { settings, details })).finally(() => pool.close());
}

export function checkMatched(cases: CaseInfo[], selectors: string[] = []): void {
  const idle = selectors.find((selector) => !cases.some(matcherOf(selector)));
  if (idle !== undefined) throw new CannotRun(`${idle} matches no case`);
}
