/** `capconf/vitest`: registers the embedding cases as tests, which run in the test's own process. */
import { format } from "node:util";
import { isMainThread } from "node:worker_threads";
import { afterAll, describe, test, vi } from "vitest";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import { BRIEF, evidenceLines, evidenceRows } from "../../reports/evidence.ts";
import type { CaseResult } from "../../reports/results.ts";
import { CLAUSES } from "../../suites/clauses/index.ts";
import { CannotRun } from "../../suites/errors.ts";
import { type RunOptions, settingsOf } from "../options.ts";
import type { Run } from "../plan/types.ts";
import { EmbeddedRun } from "./embedded.ts";

/** As the command line's options, except that each generator and race gets the whole of `stress`. */
export type ConformanceOptions = Pick<RunOptions, "only" | "backend" | "phase" | "cases" | "seed" | "stress">;

/** A generator takes longer than vitest's default, and a stop at a breakpoint longer still. */
const NO_TIMEOUT = 0;

/** Call it at the top level of a test file, with `await`. */
export async function conformance(adapter: EmbeddingAdapter, options: ConformanceOptions = {}): Promise<void> {
  if (!isMainThread) throw new CannotRun('cases change the working folder, which needs vitest\'s `pool: "forks"`');
  const embedded = await EmbeddedRun.plan(adapter, settingsOf({ ...options, surface: "embedding" }));
  describe("capconf", { concurrent: false, timeout: NO_TIMEOUT }, () => {
    afterAll(() => embedded.close());
    for (const run of embedded.runs) {
      test(`${run.planned.id} [${run.backend}]`, async ({ skip }) => {
        const result = await watchingStdout(embedded, run);
        if (result.status === "skipped") skip(result.reason);
        if (result.status !== "pass") throw failure(result);
      });
    }
  });
}

async function watchingStdout(embedded: EmbeddedRun, run: Run): Promise<CaseResult> {
  const spies = [vi.spyOn(process.stdout, "write"), vi.spyOn(console, "log")];
  const takeStdout = (): string => spies.flatMap(({ mock }) => mock.calls.splice(0).map(printed)).join("\n");
  try {
    return await embedded.result(run, takeStdout);
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

function printed(parts: unknown[]): string {
  return format(...parts.map((part) => (part instanceof Uint8Array ? Buffer.from(part).toString() : part)));
}

function failure(result: CaseResult): Error {
  const clauses = CLAUSES.filter(({ id }) => result.clauses.includes(id));
  const lines = [
    ...clauses.map(({ id, section, text }) => `${id} (${section}): ${text}`),
    ...evidenceLines(evidenceRows(result, BRIEF)),
  ];
  // A stack would point into the kit, and the fault is not there.
  return Object.assign(new Error(lines.join("\n")), { name: result.status, stack: "" });
}
