import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import { CANARY } from "../../harness/canaries.ts";
import type { LoadedTarget, Verdict } from "../../harness/case.ts";
import { Embedding } from "../../harness/drivers/embedding/connection.ts";
import type { CaseResult } from "../../reports/results.ts";
import { Group } from "../child/group.ts";
import { bounded, verdictOfError } from "../child/outcomes.ts";
import { canaryFolder } from "../child/running-target.ts";
import { makeScratch, removeScratch } from "../folders.ts";
import { ResultCollector } from "../gate/collector.ts";
import { signer } from "../gate/signature.ts";
import { type Settings, settingsOf } from "../options.ts";
import { Catalog, type CatalogCase } from "../plan/catalog.ts";
import { applicable, planRun } from "../plan/plan.ts";
import { type Run, runsOf } from "../plan/types.ts";
import { Queue } from "../pool/queue.ts";

const NEEDS_A_PROCESS = "it ends the engine's process on purpose, so only the capconf command can run it";

interface Workspace {
  root: string;
  /** The working folder, which holds the canaries. */
  folder: string;
  group: Group;
  groupName?: string;
}

export class EmbeddedRun {
  /** In the order that keeps each group together. */
  readonly runs: Run[] = [];
  readonly #adapter: EmbeddingAdapter;
  readonly #settings: Settings;
  readonly #target: Omit<LoadedTarget, "embedding">;
  readonly #cases: Map<string, CatalogCase>;
  readonly #runsById: Map<string, Run[]>;
  readonly #verdicts = new Map<Run, Verdict>();
  #workspace: Workspace | undefined;

  private constructor(adapter: EmbeddingAdapter, settings: Settings, catalog: Catalog, facts: LoadedTarget["facts"]) {
    const { callerFolder, callerEnv } = settings;
    const { cases } = planRun("", catalog, ["embedding"], { target: facts }, settings);
    const listed = applicable(catalog.cases, { target: facts }).filter(({ surface }) => surface === "embedding");
    this.#adapter = adapter;
    this.#settings = settings;
    this.#target = {
      definition: { embedding: adapter, spec: catalog.spec },
      folder: callerFolder,
      callerFolder,
      callerEnv,
      facts,
    };
    this.#cases = new Map(listed.map((each) => [each.id, each]));
    this.#runsById = new Map(cases.map((planned) => [planned.id, runsOf([planned])]));
    const queue = new Queue([...this.#runsById.values()].flat(), 1, "earliestFirst");
    while (!queue.empty) this.runs.push(...queue.take());
  }

  static async plan(adapter: EmbeddingAdapter, settings: Settings): Promise<EmbeddedRun> {
    const facts = { embedding: (await Embedding.open(adapter)).description };
    const catalog = await Catalog.load({
      ...settings,
      surfaces: ["embedding"],
      ownTables: [],
      spec: settings.target.spec,
    });
    catalog.grow(facts);
    return new EmbeddedRun(adapter, settings, catalog, facts);
  }

  /** Runs the case, and any twin of it that has not run yet. `takeStdout` gives what the process has printed since. */
  async result(run: Run, takeStdout: () => string): Promise<CaseResult> {
    const collector = new ResultCollector(signer(this.#settings.callerFolder));
    this.#verdicts.delete(run);
    const needed = new Set([run]);
    const results: CaseResult[] = [];
    for (const each of needed) {
      const verdict = this.#verdicts.get(each) ?? bounded(await this.#try(each, takeStdout));
      this.#verdicts.set(each, verdict);
      results.push(collector.add(each, verdict));
      for (const twin of this.#runsById.get(each.planned.twin ?? "") ?? []) needed.add(twin);
    }
    collector.settle();
    return results[0] as CaseResult;
  }

  async close(): Promise<void> {
    await this.#workspace?.group.end();
    if (this.#workspace) removeScratch(this.#workspace.root);
  }

  async #try({ planned, backend }: Run, takeStdout: () => string): Promise<Verdict> {
    const subject = this.#cases.get(planned.id) as CatalogCase;
    const reason = planned.skip ?? (subject.isolation && NEEDS_A_PROCESS);
    if (reason) return { status: "skipped", reason };
    this.#workspace ??= newWorkspace(this.#settings);
    const { folder, group, groupName } = this.#workspace;
    if (groupName === undefined || groupName !== subject.group) await group.end();
    this.#workspace.groupName = subject.group;

    const { stressSeconds, timeoutMs } = this.#settings;
    const leave = enterCanaryFolder(folder);
    try {
      const embedding = await Embedding.open(this.#adapter, { pid: process.pid, folder, takeStdout });
      return await group.run(subject, {
        target: { ...this.#target, embedding: async () => embedding },
        backend,
        stressSeconds,
        timeoutMs,
        heartbeat() {},
      });
    } catch (error) {
      return verdictOfError(error, subject);
    } finally {
      leave();
    }
  }
}

function newWorkspace(settings: Settings): Workspace {
  const root = makeScratch();
  return { root, folder: canaryFolder(root), group: new Group(root, settings) };
}

/** An engine that reaches for the real process finds the canaries, and not the user's project. Returns the undo. */
function enterCanaryFolder(folder: string): () => void {
  const [cwd, argv] = [process.cwd(), process.argv];
  // The command hides these from an engine too.
  const { callerEnv } = settingsOf({});
  const hidden = Object.entries(process.env).filter(([name]) => !(name in callerEnv));
  for (const [name] of hidden) delete process.env[name];
  process.chdir(folder);
  process.argv = [...argv, CANARY.argument, CANARY.argument];
  process.env[CANARY.envKey] = CANARY.envValue;
  return () => {
    process.chdir(cwd);
    process.argv = argv;
    delete process.env[CANARY.envKey];
    Object.assign(process.env, Object.fromEntries(hidden));
  };
}
