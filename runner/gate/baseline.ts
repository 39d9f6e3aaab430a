/** Holds results against a baseline, and brings a baseline up to date. */

import { basename, dirname } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { caseLabel } from "../../reports/groups.ts";
import type { BaselineUpdate, CaseResult, Scope } from "../../reports/results.ts";
import { firstOf } from "../../reports/text.ts";
import { checkWritable } from "../folders.ts";
import { requirementOf, type Selectable, selecting } from "../plan/selectors.ts";
import { isPlannedSkip, isSkippedOnRequest, phaseOfSkip } from "../plan/skips.ts";
import { BaselineFile, type Entry } from "./baseline-file.ts";
import { excuses } from "./signature.ts";
import { isWhollyLoaded } from "./statuses.ts";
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

/** Whether another machine may run a case that is skipped for this reason. By its words, which baselines record. */
function dependsOnMachine(reason = ""): boolean {
  return /\b(strace|prlimit|this machine)\b/.test(reason);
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
      if (entry?.skipped === undefined && !isSkippedOnRequest(result)) result.problem = "new skip";
    } else if (status === "pass") {
      if (entry?.fails === undefined && dependsOnMachine(entry?.skipped)) return;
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
  async update(results: CaseResult[], selected: Placed[], scope: Scope): Promise<BaselineUpdate> {
    const file = this.#file;
    const before = this.#lines();
    const dropped = new Set(this.#orphans(selected, scope));
    const passed: Entry[] = [];
    for (const result of results) {
      if (isSkippedOnRequest(result)) continue;
      const entry = this.#entries.get(keyOf(result));
      const wanted = entryOf(result);
      if (wanted?.id === result.id && entry) {
        // With this seed a generator may have stopped short of the leak that its entry records.
        if (entry.fails && wanted.fails && excuses(entry.fails, wanted.fails, result.sampled))
          wanted.fails = entry.fails;
        // A machine that cannot run a case and one that can each keep what the other recorded.
        const fails = dependsOnMachine(wanted.skipped) ? entry.fails : undefined;
        const skipped = dependsOnMachine(entry.skipped) ? entry.skipped : undefined;
        Object.assign(entry, { fails, skipped }, wanted);
        continue;
      }
      // A case beyond the claim was not tried, so its own entry still stands beside that of its requirement.
      if (entry && !wanted) {
        passed.push(entry);
        if (!entry.sometimes) dropped.add(entry);
      }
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
    for (const entry of passed)
      if (fixed.has(requirementOf(entry.id)) && !left.has(requirementOf(entry.id))) dropped.add(entry);
    for (const entry of passed) {
      // A pass here does not show that the other machine can run it.
      if (dependsOnMachine(entry.skipped) && dropped.delete(entry))
        Object.assign(entry, { fails: undefined, sometimes: undefined });
    }
    file.entries = file.entries.filter((entry) => !dropped.has(entry));

    file.tested = testedAfter(file.tested, scope);
    await file.write();
    this.#index();
    const after = this.#lines();
    const linesOf = (lines: typeof after, wanted: (key: unknown) => boolean): string[] =>
      [...lines].flatMap(([key, line]) => (wanted(key) ? line : []));
    return {
      file: basename(file.path),
      added: linesOf(after, (key) => !before.has(key)),
      changed: linesOf(after, (key) => before.has(key) && before.get(key) !== after.get(key)),
      removed: linesOf(before, (key) => !after.has(key)),
    };
  }

  /** What the file says, in a line for each entry and for each backend in `tested`. */
  #lines(): Map<unknown, string> {
    const lines = new Map<unknown, string>();
    for (const [surface, backends] of Object.entries(this.#file.tested))
      for (const backend of backends) lines.set(`${surface} ${backend}`, `tested: ${surface}, ${backend}`);
    for (const entry of this.#file.entries) {
      const said = (["fails", "skipped"] as const).flatMap((key) =>
        entry[key] === undefined ? [] : `${key}: ${entry[key]}`,
      );
      lines.set(entry, `${caseLabel(entry)} ${said.join("; ")}`);
    }
    return lines;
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
    const used = new Set(
      selected.flatMap((run) => {
        const wildcard = wildcardOf(run);
        return wildcard ? [keyOf(run), entryKey(wildcard)] : keyOf(run);
      }),
    );
    const matches = selecting(scope.selection.only);
    // An entry may stand for a whole requirement, so one case under --skip leaves all of its requirement's in doubt.
    const inDoubt = new Set(selected.filter(isSkippedOnRequest).map(({ id }) => requirementOf(id)));
    return [...this.#entries].flatMap(([key, entry]) => {
      if (!isWhollyLoaded(requirementOf(entry.id), scope)) return [];
      if (used.has(key) || inDoubt.has(requirementOf(entry.id)) || !inPlace(scope, entry.surface, entry.backend))
        return [];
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
