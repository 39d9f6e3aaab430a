/** Runs many rows in one start of the legacy profile. Each stands in a `try`, between two marks. */
import { join } from "node:path";
import { judgeInBatch, type SharedBatch } from "../batch.ts";
import type { CaseContext, Finding, Verdict } from "../case.ts";
import { snapshotTree } from "../disk.ts";
import { type CliRun, runCli } from "../drivers/cli/driver.ts";
import { type Invocation, SCRATCH } from "../drivers/cli/invocation.ts";
import { judgeRun, shown, verdictOf } from "../drivers/cli/judge.ts";
import { judge } from "../rows/judge.ts";
import { completed, type Ending } from "../rows/outcomes.ts";
import type { Expectation } from "../rows/schema.ts";
import { attempt, lines } from "../rows/script.ts";
import { filesOf, type LegacyRow } from "./legacy-rows.ts";

export type Batch = Pick<SharedBatch<LegacyRow, unknown>, "name" | "items">;

const UNTOLD = "untold";

/** Not indented, since a row may hold a line that is cut short on purpose. */
function statementsOf({ script, folder }: LegacyRow): string {
  const kind = attempt('print("<<raised", raised["type"])', `print("<<raised ${UNTOLD}")`);
  return lines(
    `print("<<${folder}")`,
    "try",
    script,
    "catch raised",
    kind,
    "print(raised)",
    "end",
    `print("${folder}>>")`,
  );
}

function invocationOf(rows: LegacyRow[]): Invocation {
  const env = Object.assign({}, ...rows.map((row) => row.env));
  return {
    profile: "legacy",
    cwd: "work",
    script: lines(...rows.map(statementsOf), ""),
    files: Object.assign({ rows: { dir: true } }, ...rows.map(filesOf)),
    env: {
      ...env,
      TSUMUGI_SANDBOX: `${SCRATCH}/rows`,
      TSUMUGI_ENV_ALLOW: ["CAPCONF_UNSET", ...Object.keys(env)].join(),
    },
  };
}

/** The row's line numbers and frames are not those of the batch, and an error that tells no kind is judged without. */
function observable({ outcome = completed, ...rest }: Expectation, { code }: Ending): Expectation {
  const patterns = [outcome]
    .flat()
    .map(({ line, frames, ...pattern }) => (code === UNTOLD ? { kind: pattern.kind } : pattern));
  return { ...rest, outcome: patterns };
}

function findingsOf(run: CliRun, row: LegacyRow): Finding[] {
  const [, after] = run.stdout.split(`<<${row.folder}\n`);
  const [output = "", rest] = after?.split(`${row.folder}>>\n`) ?? [];
  if (rest === undefined) return [{ check: "stdout", expected: "the row runs to its end", actual: shown(output) }];
  const [stdout = "", code, message] = output.split(/<<raised (\w+)\n/);
  const ending: Ending =
    code === undefined ? completed : { kind: "RuntimeError", code, message: message?.slice(0, -1) };
  const trees = () =>
    Object.fromEntries(
      Object.entries(row.mounts).map(([name, before]) => [
        name,
        { before, after: snapshotTree(join(run.folder, row.folder, name)) },
      ]),
    );
  const expected = row.expect.map((expectation) => observable(expectation, ending));
  const findings = judge({ ending, stdout, errorText: () => message ?? "", trees }, expected);
  if (findings.length > 0 || code !== UNTOLD) return findings;
  return [{ check: UNTOLD, expected: 'a kind in e["type"]', actual: "none" }];
}

async function alone(context: CaseContext, row: LegacyRow): Promise<Verdict> {
  const run = await runCli(context, invocationOf([row]));
  const ofTheRun = judgeRun(run);
  const findings = ofTheRun.length > 0 ? ofTheRun : findingsOf(run, row);
  const verdict = verdictOf(run, findings);
  return "findings" in verdict && findings[0]?.check === UNTOLD ? { ...verdict, status: "blocked" } : verdict;
}

/** Tries each batch in turn, widest first, since one row that a command cannot parse spoils all that share its start. */
export function replayUnderLegacy(context: CaseContext, batches: Batch[], row: LegacyRow): Promise<Verdict> {
  const [widest, ...narrower] = batches;
  if (!widest) return alone(context, row);
  const batch: SharedBatch<LegacyRow, { run: CliRun; isOrderly: boolean }> = {
    ...widest,
    async run(inner, rows) {
      const run = await runCli(inner, invocationOf(rows));
      return { run, isOrderly: judgeRun(run).length === 0 };
    },
    clears: ({ run, isOrderly }, item) => isOrderly && findingsOf(run, item).length === 0,
  };
  return judgeInBatch(context, batch, row, () => replayUnderLegacy(context, narrower, row));
}
