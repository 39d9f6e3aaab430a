/** REPL rows that share one start. A row that the session does not clear runs again alone. */
import { judgeInBatch, type SharedBatch } from "../../batch.ts";
import type { Header } from "../../header.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import { checkRun, commandEntry } from "./cases.ts";
import { type CliRun, runCli } from "./driver.ts";
import type { Invocation } from "./invocation.ts";
import { judgeRun } from "./judge.ts";

export interface SessionRow extends Header {
  /** Whole inputs, which use no name of another row. */
  stdin: string;
  /** Texts that no other row prints. */
  prints: string[];
}

function invocationOf(rows: SessionRow[]): Invocation {
  return { profile: "unstated", stdin: rows.map(({ stdin }) => stdin).join("") };
}

export function inOneSession(group: string, rows: SessionRow[]): CodeEntry[] {
  const batch: SharedBatch<SessionRow, CliRun> = {
    name: group,
    items: rows,
    run: (context, all) => runCli(context, invocationOf(all)),
    clears: (run, { prints }) => judgeRun(run, { prints }).length === 0,
  };
  return rows.map((row) => {
    const { stdin, prints, ...header } = row;
    const alone = invocationOf([row]);
    return commandEntry({ ...header, group: `cli ${group}` }, alone, (context) =>
      judgeInBatch(context, batch, row, () => checkRun(context, alone, { prints })),
    );
  });
}
