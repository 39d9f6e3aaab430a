/** Holds results against a baseline, and brings a baseline up to date. */
import { dirname } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { caseLabel } from "../../reports/groups.ts";
import type { CaseResult, Scope } from "../../reports/results.ts";
import { firstOf } from "../../reports/text.ts";
import { checkWritable } from "../folders.ts";
import { requirementOf, type Selectable, selecting } from "../plan/selectors.ts";
import { isPlannedSkip, phaseOfSkip } from "../plan/skips.ts";
import { BaselineFile, type Entry } from "./baseline-file.ts";
import { excuses } from "./signature.ts";
import { inPlace, testedAfter, testedProblems } from "./tested.ts";

const MOST_NAMED = 50;
const MISSED =
  "the baseline says that this fails sometimes, and this time it passed: remove the entry once that is fixed";

/** A case on a backend, with its reason if it is skipped. */
export type Placed = Pick<CaseResult, "id" | "surface" | "backend" | "reason">;

function keyOf({ id, surface, backend }: Omit<Placed, "reason">): string {
  return `${id} ${surface} ${backend}`;
}

/** The skips that follow from what a target claims come in thousands, so one entry stands for a requirement's. */
function wildcardOf({ id, surface, backend, reason }: Placed): Entry | undefined {
  return reason && isPlannedSkip(reason)
    ? { id: `${requirementOf(id)}/*`, surface, backend, skipped: reason }
    : undefined;
}

function entryKey(entry: Entry): string {
  return entry.id.endsWith("/*") ? `${keyOf(entry)} ${entry.skipped}` : keyOf(entry);
}

export class Baseline {
  readonly #file: BaselineFile;
  readonly #platform: string;
  #entries = new Map<string, Entry>();

  private constructor(file: BaselineFile, platform: string) {
    this.#file = file;
    this.#platform = platform;
    this.#index();
  }

  static async read(path: string, updating: boolean, platform: string): Promise<Baseline> {
    if (updating) checkWritable(dirname(path), path);
    const file = await BaselineFile.read(path, updating);
    const keys = new Set<string>();
    for (const [index, entry] of file.entries.entries()) {
      const key = `${entryKey(entry)} ${entry.platform}`;
      if (keys.has(key)) throw new CannotRun(`${path}: cases[${index}]: ${caseLabel(entry)} has an entry already`);
      keys.add(key);
    }
    return new Baseline(file, platform);
  }

  /** All that decides a result, for telling whether two shards had the same baseline. */
  get content(): unknown {
    return [this.#file.tested, this.#file.entries];
  }

  expectsFailure(result: Placed): boolean {
    return this.#entries.get(keyOf(result))?.fails !== undefined;
  }

  /** Marks a result as known, or with the way in which it departs from the baseline. */
  judge(result: CaseResult): void {
    const entry = this.#entryFor(result);
    const { status } = result;
    if (status === "skipped") {
      if (entry?.skipped === undefined) result.problem = "new skip";
    } else if (status === "pass") {
      if (entry && !entry.sometimes) result.problem = "now passes";
      else if (entry?.fails)
        Object.assign(result, { missedKnownFault: true, advisories: [...(result.advisories ?? []), MISSED] });
    } else if (entry?.fails === undefined) result.problem = "new failure";
    else if (!excuses(entry.fails, result.signature ?? "", result.sampled)) {
      result.problem = "fails differently";
      result.evidence = { ...result.evidence, notes: { ...result.evidence?.notes, "the baseline has": entry.fails } };
    } else {
      const reason = entry.reason?.toString() ?? result.reason ?? "listed in the baseline";
      Object.assign(result, { status: "known", knownAs: status, reason });
    }
  }

  /** What is wrong with the baseline as a whole, given every run of the selection, in whichever shard. */
  problems(selected: Placed[], scope: Scope): string[] {
    const orphans = this.#orphans(selected, scope);
    return [
      ...testedProblems(this.#file.tested, scope),
      ...firstOf(orphans, MOST_NAMED, (entry) => `The baseline entry ${caseLabel(entry)} matches no case.`),
    ];
  }

  /** Changes only the entries of `results`, and drops those of the selection that match no case. */
  async update(results: CaseResult[], selected: Placed[], scope: Scope): Promise<void> {
    const file = this.#file;
    const dropped = new Set(this.#orphans(selected, scope));
    const missed: Entry[] = [];
    for (const result of results) {
      const entry = this.#entries.get(keyOf(result));
      const wanted = entryOf(result);
      if (wanted?.id === result.id && entry) {
        // With this seed a generator may have stopped short of the leak that its entry records.
        if (entry.fails && wanted.fails && excuses(entry.fails, wanted.fails, result.sampled))
          wanted.fails = entry.fails;
        Object.assign(entry, { fails: undefined, skipped: undefined }, wanted);
        continue;
      }
      if (entry?.sometimes && !wanted) missed.push(entry);
      // A case beyond the claim was not tried, so its own entry still stands beside that of its requirement.
      else if (entry && !wanted) dropped.add(entry);
      if (wanted && !this.#entries.has(entryKey(wanted))) {
        file.entries.push(wanted);
        this.#entries.set(entryKey(wanted), wanted);
      }
    }
    // One pass of a race proves nothing, but the last steady failure of its requirement going away does.
    const steady = (entries: Entry[]): Set<string> =>
      new Set(
        entries.flatMap(({ id, fails, sometimes }) => (fails !== undefined && !sometimes ? requirementOf(id) : [])),
      );
    const [fixed, left] = [steady([...dropped]), steady(file.entries.filter((entry) => !dropped.has(entry)))];
    for (const entry of missed)
      if (fixed.has(requirementOf(entry.id)) && !left.has(requirementOf(entry.id))) dropped.add(entry);
    file.entries = file.entries.filter((entry) => !dropped.has(entry));

    file.tested = testedAfter(file.tested, scope);
    await file.write();
    this.#index();
  }

  /** An entry for this platform overrides one for all. */
  #index(): void {
    const { entries } = this.#file;
    const applying = [undefined, this.#platform].flatMap((name) => entries.filter(({ platform }) => platform === name));
    this.#entries = new Map(applying.map((entry) => [entryKey(entry), entry]));
  }

  #entryFor(result: Placed): Entry | undefined {
    const wildcard = wildcardOf(result);
    return (wildcard && this.#entries.get(entryKey(wildcard))) ?? this.#entries.get(keyOf(result));
  }

  #orphans(selected: Placed[], scope: Scope): Entry[] {
    // A suite that was not loaded may hold any case.
    if (!scope.whole) return [];
    const used = new Set(
      selected.flatMap((run) => {
        const wildcard = wildcardOf(run);
        return wildcard ? [keyOf(run), entryKey(wildcard)] : keyOf(run);
      }),
    );
    const matches = selecting(scope.selection.only);
    return [...this.#entries].flatMap(([key, entry]) => {
      if (used.has(key) || !inPlace(scope, entry.surface, entry.backend)) return [];
      return matches(surelyKnownOf(entry)) && !scope.elsewhere?.includes(entry.id) ? entry : [];
    });
  }
}

/** An entry does not give its case's clauses or phase, so only a selector that matches without them surely covers it. */
function surelyKnownOf({ id, skipped }: Entry): Selectable {
  const phase = phaseOfSkip(skipped) ?? Number.POSITIVE_INFINITY;
  // A glob covers all of `REQUIREMENT/*` only if it asks nothing of the name.
  return { id: id.replace(/\*$/, ""), requirements: [requirementOf(id)], clauses: [], phase };
}

function entryOf(result: CaseResult): Entry | undefined {
  const { id, surface, backend, status, reason = "", signature = "", sampled } = result;
  if (status === "pass") return undefined;
  if (status === "skipped") return wildcardOf(result) ?? { id, surface, backend, skipped: reason };
  return { id, surface, backend, fails: signature, ...(sampled && { sometimes: true }) };
}
