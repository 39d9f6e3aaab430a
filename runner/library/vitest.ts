/** `capconf/vitest`: registers the embedding cases as tests, which run in the test's own process. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { format } from "node:util";
import { isMainThread } from "node:worker_threads";
import { afterAll, describe, test, vi } from "vitest";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import { CannotRun } from "../../harness/errors.ts";
import { BRIEF, evidenceLines, evidenceRows } from "../../reports/evidence.ts";
import { clausesOf } from "../../reports/groups.ts";
import type { CaseResult } from "../../reports/results.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { NO_PASS } from "../gate/assess.ts";
import { type RunOptions, settingsOf } from "../options.ts";
import type { Run } from "../plan/types.ts";
import { EmbeddedRun } from "./embedded.ts";

const OPTIONS = ["only", "backend", "phase", "spec", "cases", "seed", "stress"] as const;
const STDOUT = 1;

/** As the command line's options, except that each generator and race gets the whole of `stress`. */
export type ConformanceOptions = Pick<RunOptions, (typeof OPTIONS)[number]>;

/** A generator takes longer than vitest's default, and a stop at a breakpoint longer still. */
const NO_TIMEOUT = 0;

/** Call it at the top level of a test file, with `await`. */
export async function conformance(adapter: EmbeddingAdapter, options: ConformanceOptions = {}): Promise<void> {
  if (!isMainThread) throw new CannotRun('cases change the working folder, which needs vitest\'s `pool: "forks"`');
  const unknown = Object.keys(options).find((name) => !OPTIONS.some((known) => known === name));
  if (unknown) throw new CannotRun(`conformance has no option ${unknown}: it takes ${OPTIONS.join(", ")}`);
  const embedded = await EmbeddedRun.plan(adapter, settingsOf({ ...options, surface: "embedding" }));
  describe("capconf", { concurrent: false, timeout: NO_TIMEOUT }, () => {
    let tried = false;
    afterAll(async () => {
      await embedded.close();
      // vitest counts a file of skipped tests as passed.
      if (!tried) throw Object.assign(new Error(`${NO_PASS} Every case was skipped.`), { stack: "" });
    });
    for (const run of embedded.runs) {
      test(`${run.planned.id} [${run.backend}]`, async ({ skip }) => {
        const result = await watchingStdout(embedded, run);
        if (result.status === "skipped") skip(result.reason);
        tried = true;
        if (result.status !== "pass") throw failure(result);
      });
    }
  });
}

async function watchingStdout(embedded: EmbeddedRun, run: Run): Promise<CaseResult> {
  // vitest's console does not write to `process.stdout`.
  const consoles = (["log", "info", "debug", "dir"] as const).map((name) => vi.spyOn(console, name));
  const streams = [vi.spyOn(process.stdout, "write"), ...consoles];
  const files = [vi.spyOn(fs, "writeSync"), vi.spyOn(fs, "writeFileSync")];
  syncBuiltinESMExports();
  const taken = ({ mock }: { mock: { calls: unknown[][] } }): unknown[][] => mock.calls.splice(0);
  const takeStdout = (): string => {
    const direct = files.flatMap(taken).flatMap(([file, data]) => (file === STDOUT ? [[data]] : []));
    return [...streams.flatMap(taken), ...direct].map(printed).join("\n");
  };
  try {
    return await embedded.result(run, takeStdout);
  } finally {
    for (const spy of [...streams, ...files]) spy.mockRestore();
    syncBuiltinESMExports();
  }
}

function printed(parts: unknown[]): string {
  return format(...parts.map((part) => (part instanceof Uint8Array ? Buffer.from(part).toString() : part)));
}

function failure(result: CaseResult): Error {
  const clauses = CLAUSES.filter(({ id }) => clausesOf(result).includes(id));
  const lines = [
    ...clauses.map(({ id, section, text }) => `${id} (${section}): ${text}`),
    ...evidenceLines(evidenceRows(result, BRIEF)),
  ];
  // A stack would point into the kit, and the fault is not there.
  return Object.assign(new Error(lines.join("\n")), { name: result.status, stack: "" });
}
