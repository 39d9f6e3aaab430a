/** Runs the cases of one group in this process, giving each its CaseContext. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Backend } from "../../adapter/names.ts";
import type { Case, CaseContext, Verdict } from "../../harness/case.ts";
import { removeScratch } from "../folders.ts";
import type { Settings } from "../options.ts";
import { backendsOn } from "../plan/plan.ts";
import type { RunBackend } from "../plan/types.ts";

/** The parts of a case's context that depend on who runs it. */
interface CaseOptions
  extends Pick<CaseContext, "target" | "against" | "stressSeconds" | "timeoutMs" | "heartbeat" | "casesInGroup"> {
  backend: RunBackend;
}

export class Group {
  readonly #root: string;
  readonly #settings: Settings;
  readonly #values = new Map<string, Promise<unknown>>();
  readonly #disposals: (() => Promise<void>)[] = [];
  readonly #folders: string[] = [];

  /** Scratch folders are made in `root`. */
  constructor(root: string, settings: Settings) {
    this.#root = root;
    this.#settings = settings;
  }

  async run(subject: Case, options: CaseOptions): Promise<Verdict> {
    const { target, against, backend, stressSeconds, timeoutMs, heartbeat, casesInGroup } = options;
    const { seed, selection } = this.#settings;
    const firstBackend = (): Backend => backendsOn(subject.surface, target.facts, selection.backends)[0] as Backend;
    const folders: string[] = [];
    const context: CaseContext = {
      target,
      against,
      backend: backend === "tree" || backend === "vm" ? backend : firstBackend(),
      seed,
      stressSeconds: subject.sampled ? stressSeconds : 0,
      timeoutMs,
      heartbeat,
      casesInGroup,
      scratch: () => this.#scratch(folders),
      shared: this.#shared,
    };
    try {
      const verdict = await subject.run(context);
      if (!("findings" in verdict) || subject.surface === "acl" || target.facts.handle) return verdict;
      return await (await import("./other-causes.ts")).withOtherCause(subject, context, verdict);
    } finally {
      folders.forEach(removeScratch);
    }
  }

  /** Disposes of what the cases shared. The next case begins a new group. */
  async end(): Promise<void> {
    this.#values.clear();
    // What cannot be disposed of says nothing of the engine, and ends with the worker's process tree.
    for (const dispose of this.#disposals.splice(0).reverse()) await dispose().catch(() => {});
    this.#folders.splice(0).forEach(removeScratch);
  }

  #scratch(owned: string[]): string {
    const folder = mkdtempSync(join(this.#root, "s"));
    owned.push(folder);
    return folder;
  }

  readonly #shared: CaseContext["shared"] = (key, create, dispose) => {
    const known = this.#values.get(key);
    if (known) return known as ReturnType<typeof create>;
    const value = create(() => this.#scratch(this.#folders));
    this.#values.set(key, value);
    if (dispose) this.#disposals.push(() => value.then(dispose));
    return value;
  };
}
