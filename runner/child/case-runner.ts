/** Plans and runs cases inside a worker. It holds the target and the cases for one run. */
import { resolve } from "node:path";
import { setImmediate } from "node:timers";
import type { Surface, Verdict } from "../../harness/case.ts";
import { blamingDisk, checkRoom, DiskFailure } from "../../harness/disk-failure.ts";
import { CannotRun, TargetMistake } from "../../harness/errors.ts";
import { withoutSecrets } from "../../harness/process/secrets.ts";
import { type DefinedTarget, defineTarget, ownTablesOf, surfacesOf } from "../input/target.ts";
import { DEFAULT_START_TIMEOUT_MS, type Settings } from "../options.ts";
import { type BySurface, bySurface, indexed } from "../plan/by-surface.ts";
import { Catalog, type CatalogCase } from "../plan/catalog.ts";
import { applicable, planRun, surfacesNeeded } from "../plan/plan.ts";
import type { Facts, Plan } from "../plan/types.ts";
import type { Job, Outcome } from "../pool/protocol.ts";
import { verdictOfDeath } from "../verdicts.ts";
import { Group } from "./group.ts";
import { Journal } from "./journal.ts";
import { bounded, verdictOfError } from "./outcomes.ts";
import { canaryFolder, RunningTarget, StartFailure } from "./running-target.ts";

const STDERR_KEPT = 4000;

export class CaseRunner {
  readonly #settings: Settings;
  readonly #folder: string;
  readonly #journal: Journal;
  readonly #group: Group;
  readonly #target: RunningTarget;
  readonly #against: RunningTarget | undefined;
  readonly #catalog: Catalog;
  readonly #cases: BySurface<CatalogCase> = bySurface();
  #facts: Facts | undefined;

  private constructor(
    settings: Settings,
    folder: string,
    catalog: Catalog,
    target: DefinedTarget,
    against?: DefinedTarget,
  ) {
    this.#settings = settings;
    this.#folder = folder;
    this.#journal = new Journal(folder);
    this.#group = new Group(folder, settings);
    this.#catalog = catalog;
    this.#target = new RunningTarget(target, settings, this.#journal, folder);
    this.#against = against && new RunningTarget(against, settings, this.#journal, folder);
  }

  /** A user's modules load in the caller's folder. Then the process moves to a folder of canaries. */
  static async load(settings: Settings, folder: string, lazy?: boolean): Promise<CaseRunner> {
    const { selection, callerFolder } = settings;
    const target = await defineTarget(settings.target, callerFolder);
    // Another engine is compared as it is, but the reference can follow the same revision.
    const spec = settings.against === "reference" ? target.definition.spec : undefined;
    const against =
      settings.against === undefined ? undefined : await defineTarget({ engine: settings.against, spec }, callerFolder);
    const surfaces = surfacesOf(target.definition);
    const catalog = await Catalog.load({
      selection,
      surfaces,
      ownTables: ownTablesOf(target),
      spec: target.definition.spec,
      acl: target.definition.acl,
      callerFolder,
      lazy,
    });
    process.chdir(canaryFolder(folder));
    return new CaseRunner(settings, folder, catalog, target, against);
  }

  async plan(): Promise<Plan> {
    const { definition, folder } = this.#target;
    const surfaces = surfacesOf(definition);
    const needed = surfacesNeeded(this.#catalog, surfaces, this.#settings.selection);
    const facts = { target: await this.#target.preflight(needed), against: await this.#against?.preflight(needed) };
    this.adopt(facts);
    const { engine, adapter, cli, mcp } = this.#settings.target;
    const names = [definition.name, facts.target.embedding?.name, facts.target.acl?.name, engine, adapter, cli, mcp];
    const name = withoutSecrets(names.find(Boolean) ?? "target");
    const baseline = definition.baseline && resolve(folder, definition.baseline);
    return { ...planRun(name, this.#catalog, surfaces, facts, this.#settings), baseline };
  }

  adopt(facts: Facts): void {
    if (this.#facts) return;
    this.#facts = facts;
    this.#target.facts = facts.target;
    if (this.#against && facts.against) this.#against.facts = facts.against;
    this.#catalog.grow(facts.target);
    indexed(applicable(this.#catalog.cases, facts), this.#cases);
  }

  async run(jobs: Job[], stressSeconds: number): Promise<{ mustRestart: boolean }> {
    await this.#loadCasesOf(jobs);
    const { stderr } = this.#journal;
    stderr.clear();
    for (let index = 0; index < jobs.length; index++) {
      const job = jobs[index] as Job;
      const subject = this.#caseOf(job);
      const { verdict, trouble } = job.death
        ? outcomeOf(verdictOfDeath(job.death, subject), job.surface)
        : await this.#try(subject, job, stressSeconds, jobs);
      if ("findings" in verdict) checkRoom(this.#folder);
      const isolated = subject.isolation !== undefined && job.surface === "embedding" && !job.death;
      const mustRestart = isolated && this.#target.inProcess;
      const next = trouble || mustRestart ? undefined : jobs[index + 1];
      const staysInGroup = next?.surface === job.surface && subject.group && this.#caseOf(next).group === subject.group;
      if (!staysInGroup) await this.#group.end();
      if (isolated) await this.#target.close();
      // An error that the engine left for the event loop must end the process while this case is still the one to blame.
      await new Promise((next) => setImmediate(next));

      const written = stderr.take(-STDERR_KEPT);
      if ("evidence" in verdict && written) verdict.evidence = { stderr: written, ...verdict.evidence };
      this.#journal.endCase({ verdict: bounded(verdict), trouble });
      if (!next) return { mustRestart };
    }
    return { mustRestart: false };
  }

  async close(): Promise<void> {
    await Promise.all([this.#target.close(), this.#against?.close()]);
  }

  async #loadCasesOf(jobs: Job[]): Promise<void> {
    const missing = jobs.filter(({ id, surface }) => !this.#cases[surface].has(id)).map(({ id }) => id);
    if (missing.length === 0) return;
    const facts = this.#facts as Facts;
    const limitMs = this.#settings.startTimeoutMs ?? DEFAULT_START_TIMEOUT_MS;
    const added = await this.#journal.allowing(limitMs, () => this.#catalog.loadFor(missing, facts.target));
    indexed(applicable(added, facts), this.#cases);
  }

  #caseOf(job: Job): CatalogCase {
    const found = this.#cases[job.surface].get(job.id);
    if (!found) throw new CannotRun(`${job.id} is there in one process and not in the next: a table must not vary`);
    return found;
  }

  async #try(
    subject: CatalogCase,
    { id, surface, backend }: Job,
    stressSeconds: number,
    batch: Job[],
  ): Promise<Outcome> {
    const target = this.#target;
    const timeoutMs = subject.isolation?.timeoutMs ?? this.#settings.timeoutMs;
    this.#journal.allow(Math.max(target.limit(timeoutMs, surface), this.#against?.limit(timeoutMs, surface) ?? 0));
    if (this.#settings.trace) this.#journal.write({ trace: `── ${id} [${surface}, ${backend}]` });
    let verdict: Verdict;
    try {
      verdict = await this.#group.run(subject, {
        target,
        against: this.#against,
        backend,
        stressSeconds,
        timeoutMs,
        heartbeat: (note) => this.#journal.heartbeat(note),
        casesInGroup: () => batch.map((job) => this.#caseOf(job)).filter(({ group }) => group === subject.group),
      });
    } catch (error) {
      if (error instanceof TargetMistake || blamingDisk(error) instanceof DiskFailure) throw error;
      // All that a server can do wrong ends in a verdict, so what is left is the kit's own.
      if (surface === "acl" && !(error instanceof CannotRun)) {
        const cause = (error instanceof Error && error.stack) || String(error);
        throw new CannotRun(`${id}: an error inside the kit, which says nothing about the server: ${cause}`);
      }
      verdict = verdictOfError(error, subject);
      if (error instanceof StartFailure) return { verdict, trouble: "start" };
    }
    const outcome = outcomeOf(verdict, surface);
    if (verdict.status === "fail" && surface === "embedding" && target.lost) outcome.trouble ??= "exit";
    return outcome;
  }
}

/** A command that crashes costs no more than one that does not, so only an embedded engine's crash is trouble. */
function outcomeOf(verdict: Verdict, surface: Surface): Outcome {
  const how = "findings" in verdict ? verdict.died?.how : undefined;
  return how && (how === "timeout" || surface === "embedding") ? { verdict, trouble: how } : { verdict };
}
