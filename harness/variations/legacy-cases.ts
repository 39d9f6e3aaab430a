/** Derives cases that replay a requirement's script rows through the command's legacy profile. */
import type { Case, CaseContext, Verdict } from "../case.ts";
import { groupsOf } from "../groups.ts";
import { isOriginal, type Original } from "./cases.ts";
import { type LegacyRow, legacyRowOf } from "./legacy-rows.ts";

interface Replay {
  source: Original;
  row: LegacyRow;
}

/** The rows of every requirement that this process has loaded. They share one start of the command. */
const loaded = new Map<string, LegacyRow[]>();

function requirementOf({ id }: Case): string {
  return id.slice(0, id.indexOf("/"));
}

/** Each tree costs time on a disk, so rows that make the same file calls from different places in a script count as one. */
function pathsOrScript({ script, folder }: LegacyRow): string[] {
  const calls = script.match(/\w+\("\$SCRATCH[^)]*/g) ?? [script];
  return calls.map((call) => call.replaceAll(folder, ""));
}

/** Rows that differ only in their rights are one row here. One process has one environment, so the commonest is kept. */
function replaysOf(written: Case[]): Replay[] {
  const all = written.filter(isOriginal).flatMap((source, index) => {
    const row = legacyRowOf(source.original.variable, `rows/${requirementOf(source)}-${index}`);
    return row ? { source, row } : [];
  });
  const alike = groupsOf(all, ({ source, row }) =>
    JSON.stringify([source.clauses, pathsOrScript(row), row.mounts, row.env]),
  );
  const distinct = [...alike.values()].flatMap((replays) => replays.slice(0, 1));
  const byEnvironment = groupsOf(
    distinct.filter(({ row }) => row.env),
    ({ row }) => JSON.stringify(row.env),
  );
  const [commonest = []] = [...byEnvironment.values()].sort((one, other) => other.length - one.length);
  return distinct.filter((replay) => !replay.row.env || commonest.includes(replay));
}

/** Of a rule with refusals, rows that show only its accepted side would pass for a check of the rule. */
function showsTheRule(own: Replay[], written: Case[]): boolean {
  const [clause = ""] = own[0]?.source.clauses ?? [];
  const citing = written.filter(({ clauses }) => clauses.includes(clause));
  const ids = new Set(citing.map(({ id }) => id));
  const isRefusal = ({ twin = "" }: Case): boolean => ids.has(twin);
  return !citing.some(isRefusal) || own.some(({ source }) => isRefusal(source));
}

/** The first failure. Failing that, the first row that was blocked. */
async function verdictOn(context: CaseContext, requirement: string, own: Replay[]): Promise<Verdict> {
  const { replayUnderLegacy } = await import("./legacy-run.ts");
  const batches = [
    { name: "all rows", items: [...loaded.values()].flat() },
    { name: requirement, items: loaded.get(requirement) ?? [] },
  ];
  let worst: Verdict = { status: "pass" };
  for (const { source, row } of own) {
    const verdict = await replayUnderLegacy(context, batches, row);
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
  const byClauses = groupsOf(replaysOf(written), ({ source }) => source.clauses.join("+"));
  const groups = [...byClauses].filter(([, own]) => showsTheRule(own, written));
  const replays = groups.flatMap(([, own]) => own);
  if (!replays[0]) return [];
  const requirement = requirementOf(replays[0].source);
  loaded.set(
    requirement,
    replays.map(({ row }) => row),
  );
  return groups.map(([clauses, own]) => {
    const { clauses: cited, inputs } = (own[0] as Replay).source;
    return {
      id: `${requirement}/under-legacy/${clauses}`,
      surface: "cli",
      backends: "none",
      clauses: cited,
      phase: Math.max(2, ...own.map(({ source }) => source.phase ?? 0)),
      group: "under legacy",
      inputs,
      run: (context) => verdictOn(context, requirement, own),
    };
  });
}
