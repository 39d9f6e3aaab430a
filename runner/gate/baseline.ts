/** Holds results against a baseline, and brings a baseline up to date. */
import { dirname } from "node:path";
import { caseLabel } from "../../reports/groups.ts";
import type { CaseResult, Scope } from "../../reports/results.ts";
import { firstOf } from "../../reports/text.ts";
import { CannotRun } from "../../suites/errors.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { checkWritable } from "../folders.ts";
import { admits } from "../options.ts";
import { requirementOf, selecting } from "../plan/selectors.ts";
import { isPlannedSkip } from "../plan/skips.ts";
import { BaselineFile, type Entry } from "./baseline-file.ts";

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
    else if (entry.fails !== result.signature) {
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
    const lost = Object.entries(this.#file.tested).flatMap(([surface, backends]) => {
      const name = surface as CaseResult["surface"];
      const gone = backends.filter(
        (backend) => scope.offers[name]?.includes(backend) === false && inPlace(scope, name, backend),
      );
      const place = gone.includes("none") ? surface : `${surface} (${gone.join(", ")})`;
      return gone.length > 0 ? `The baseline was made with ${place}, which the target no longer has.` : [];
    });
    return [
      ...lost,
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
        Object.assign(entry, { fails: undefined, skipped: undefined }, wanted);
        continue;
      }
      if (entry?.sometimes && !wanted) missed.push(entry);
      else if (entry) dropped.add(entry);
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

    for (const [surface, offered] of Object.entries(scope.offers) as [
      CaseResult["surface"],
      CaseResult["backend"][]?,
    ][]) {
      if (!offered) continue;
      const outside = (file.tested[surface] ?? []).filter((backend) => !inPlace(scope, surface, backend));
      const tested = [...outside, ...offered.filter((backend) => inPlace(scope, surface, backend))].sort();
      if (tested.length > 0) file.tested[surface] = tested;
      else delete file.tested[surface];
    }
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
    if (scope.selection.tables.length > 0) return [];
    const used = new Set(
      selected.flatMap((run) => {
        const wildcard = wildcardOf(run);
        return wildcard ? [keyOf(run), entryKey(wildcard)] : keyOf(run);
      }),
    );
    const matches = selecting(scope.selection.only);
    return [...this.#entries].flatMap(([key, entry]) => {
      if (used.has(key) || !inPlace(scope, entry.surface, entry.backend)) return [];
      // Of a case that may not exist, only its requirement is known: the selection has it if it has all of that.
      const requirement = requirementOf(entry.id);
      const phase = Math.max(0, ...(REQUIREMENTS.find(({ id }) => id === requirement)?.phases ?? []));
      return matches({ id: entry.id, requirements: [requirement], clauses: [], phase }) ? entry : [];
    });
  }
}

function inPlace({ selection }: Scope, surface: CaseResult["surface"], backend: CaseResult["backend"]): boolean {
  const needed = backend === "none" ? [] : backend === "both" ? (["tree", "vm"] as const) : [backend];
  return admits(selection.surfaces, surface) && needed.every((name) => admits(selection.backends, name));
}

function entryOf(result: CaseResult): Entry | undefined {
  const { id, surface, backend, status, reason = "", signature = "", sampled } = result;
  if (status === "pass") return undefined;
  if (status === "skipped") return wildcardOf(result) ?? { id, surface, backend, skipped: reason };
  return { id, surface, backend, fails: signature, ...(sampled && { sometimes: true }) };
}
