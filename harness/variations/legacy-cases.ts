/** Derives cases that replay a requirement's script rows through the command's legacy profile. */
import type { Case, CaseContext, Verdict } from "../case.ts";
import { groupsOf } from "../groups.ts";
import { isOriginal, type Original } from "./cases.ts";
import { type LegacyRow, legacyRowOf } from "./legacy-rows.ts";

interface Replay {
  source: Original;
  row: LegacyRow;
}

/** Rows that differ only in their rights are one row here. One process has one environment, so the commonest is kept. */
function replaysOf(written: Case[]): Replay[] {
  const all = written.filter(isOriginal).flatMap((source, index) => {
    const row = legacyRowOf(source.original.variable, `rows/${index}`);
    return row ? { source, row } : [];
  });
  const alike = groupsOf(all, ({ source, row }) =>
    JSON.stringify([source.clauses, source.original.variable.script, row.mounts, row.env]),
  );
  const distinct = [...alike.values()].flatMap((replays) => replays.slice(0, 1));
  const byEnvironment = groupsOf(
    distinct.filter(({ row }) => row.env),
    ({ row }) => JSON.stringify(row.env),
  );
  const [commonest = []] = [...byEnvironment.values()].sort((one, other) => other.length - one.length);
  return distinct.filter((replay) => !replay.row.env || commonest.includes(replay));
}

/** The first failure. Failing that, the first row that was blocked. */
async function verdictOn(context: CaseContext, all: LegacyRow[], own: Replay[]): Promise<Verdict> {
  const { replayUnderLegacy } = await import("./legacy-run.ts");
  let worst: Verdict = { status: "pass" };
  for (const { source, row } of own) {
    const verdict = await replayUnderLegacy(context, all, row);
    if (!("evidence" in verdict)) continue;
    const told = {
      ...verdict,
      evidence: { ...verdict.evidence, notes: { "the row": source.id, ...verdict.evidence.notes } },
    };
    if (told.status === "fail") return told;
    if (worst.status === "pass") worst = told;
  }
  return worst;
}

/** The profile lies outside the backends, so one of them serves. The rows of one clause make one case. */
export function legacyCases(written: Case[]): Case[] {
  const replays = replaysOf(written);
  const rows = replays.map(({ row }) => row);
  return [...groupsOf(replays, ({ source }) => source.clauses.join("+"))].map(([clauses, own]) => {
    const { id, clauses: cited, inputs } = (own[0] as Replay).source;
    const requirement = id.slice(0, id.indexOf("/"));
    return {
      id: `${requirement}/under-legacy/${clauses}`,
      surface: "cli",
      backends: "none",
      clauses: cited,
      phase: Math.max(2, ...own.map(({ source }) => source.phase ?? 0)),
      group: `${requirement} under legacy`,
      inputs,
      run: (context) => verdictOn(context, rows, own),
    };
  });
}
