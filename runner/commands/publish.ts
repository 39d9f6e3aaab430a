/** How a command that ends in results shows them, and what it exits with. */

import { CannotRun } from "../../harness/errors.ts";
import { updateText } from "../../reports/baseline-update.ts";
import { type Reporter, render, writeReports } from "../../reports/index.ts";
import type { Results } from "../../reports/results.ts";

export interface Output {
  reporter: Reporter;
  out?: string;
}

function usesColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : process.stdout.isTTY === true && TERM !== "dumb";
}

export async function saveReports(folder: string, results: Results, others: Results[] = []): Promise<void> {
  await writeReports(folder, results, others).catch((error: Error) => {
    throw new CannotRun(error.message);
  });
}

export async function publish(results: Results, { reporter, out }: Output): Promise<void> {
  process.exitCode = results.gate.holds ? 0 : 1;
  try {
    if (out !== undefined) await saveReports(out, results);
  } finally {
    process.stdout.write(await render(reporter, results, { color: usesColor() }));
    // TAP and JSON have stdout to themselves.
    const stream = reporter === "pretty" ? process.stdout : process.stderr;
    if (results.baselineUpdate) stream.write(updateText(results.baselineUpdate));
  }
}
