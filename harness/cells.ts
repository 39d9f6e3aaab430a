/** A ladder or a matrix inside one case: each cell has a session of its own, and only the first to fail is shown. */
import type { CaseContext, Verdict } from "./case.ts";
import { type Play, play, playTrial } from "./drivers/embedding/play.ts";
import type { Header, Traits } from "./header.ts";
import { type Boundary, playBoundary } from "./models/boundary.ts";
import type { CodeEntry } from "./rows/cases.ts";
import type { Trial } from "./rows/schema.ts";

export type Cell = [label: string, steps: Trial | Boundary | Play];

function playOf([, steps]: Cell): Play {
  if (typeof steps === "function") return steps;
  return (session) => ("resource" in steps ? playBoundary(session, steps) : playTrial(session, steps));
}

async function firstFailure(context: CaseContext, cells: Cell[]): Promise<Verdict> {
  for (const cell of cells) {
    const [label] = cell;
    context.heartbeat(label);
    const { verdict } = await play(context, playOf(cell));
    if (verdict.status === "pass") continue;
    if (!("evidence" in verdict)) return verdict;
    return { ...verdict, evidence: { ...verdict.evidence, notes: { "fails at": label, ...verdict.evidence.notes } } };
  }
  return { status: "pass" };
}

/** The cells are made only when the case runs. Put the smallest first. */
export function everyCell(header: Header & Traits, cells: () => Cell[]): CodeEntry {
  return { ...header, run: (context) => firstFailure(context, cells()) };
}

/** For work that an engine does before or below its backends: configuration, linking, paths and streams. */
export function everyCellOnce(header: Header & Traits, cells: () => Cell[]): CodeEntry {
  return everyCell({ ...header, backends: "none" }, cells);
}

type Attempt<T> = (value: T) => (session: Parameters<Play>[0]) => Promise<{ status: string }>;

/** A cell for each configuration, which the engine must accept or refuse. */
export function offered<T>(attempt: Attempt<T>, expected: "accepted" | "refused", values: [string, T][]): Cell[] {
  return values.map(([label, value]) => [
    label,
    async (session) => {
      const answer = (await attempt(value)(session)).status === "ok" ? "accepted" : "refused";
      session.check("configuration", answer === expected, expected, answer);
    },
  ]);
}
