/** Trials through the command line. Many share one process, each with a tree and mounts of its own. */
import type { CaseContext } from "../../case.ts";
import { type CliRun, runCli } from "../../cli/driver.ts";
import { type Invocation, mountOptions, type Profile } from "../../cli/invocation.ts";
import { judgeRun } from "../../cli/judge.ts";
import { mapReply, programOf } from "../script.ts";
import { operationsOf, type Performed, routeOf, type Stage, type Step, type Trial } from "../trial.ts";
import { DiskWorld, PADDED } from "./disk-world.ts";

/** Keeps within 256 open files, and within the 32,767 characters that Windows allows a command line. */
const TRIALS_PER_PROCESS = 150;

/** A trial's tree on disk, as one profile of the command line reaches it. */
class Laid {
  readonly trial: Trial;
  readonly disk: DiskWorld;
  readonly #profile: Profile;
  readonly #tag: string;

  constructor(trial: Trial, profile: Profile, folder: string, index: number) {
    // Of one length, since the size of an absolute link would otherwise differ between copies of a tree.
    this.#tag = `t${String(index).padStart(3, "0")}`;
    this.#profile = profile;
    this.trial = trial;
    this.disk = new DiskWorld(folder, this.#tag);
    this.disk.lay(trial);
  }

  get roots(): { name: string; path: string; operations: string[] }[] {
    return Object.entries(this.trial.mounts).map(([name, mount]) => ({
      name: `${this.#tag}-${name}`,
      path: this.disk.pathOf(mount.folder),
      operations: operationsOf(mount),
    }));
  }

  get steps(): Step[] {
    return this.trial.steps.map(({ op, path, to }) => ({ op, path: this.#spell(path), to: to && this.#spell(to) }));
  }

  /** A reply, less what differs from one copy of a tree to the next. A script may see the paths that it wrote. */
  neutral(text: string): string {
    const mounts = Object.keys(this.trial.mounts).map((mount) => `@${mount}`);
    return this.disk.withoutHostPath(
      mounts.reduce((sofar, mount) => sofar.replaceAll(this.#spell(mount), mount), text),
    );
  }

  #spell(path: string): string {
    const { mount, names } = routeOf(path);
    const hostPath = this.disk.pathOf(this.trial.mounts[mount]?.folder ?? "");
    return [this.#profile === "legacy" ? hostPath : `@${this.#tag}-${mount}`, ...names].join("/");
  }
}

function granting(roots: Laid["roots"], profile: Profile): Invocation {
  if (profile === "legacy") return { profile, env: { TSUMUGI_SANDBOX: roots.map(({ path }) => path).join() } };
  return { profile, options: roots.flatMap(({ name, path, operations }) => mountOptions(name, path, operations)) };
}

async function inOneProcess(context: CaseContext, profile: Profile, trials: Trial[]): Promise<Performed[]> {
  const folder = context.scratch();
  const all = trials.map((trial, index) => new Laid(trial, profile, folder, index));
  // A race has its process to itself.
  const [first] = all as [Laid];
  const { race } = first.trial;
  const { script, read } = programOf(
    all.flatMap(({ steps }) => steps),
    race,
  );
  // A broken engine may read a link's target from its working folder, so that is padded too.
  const invocation = {
    ...granting(
      all.flatMap(({ roots }) => roots),
      profile,
    ),
    script,
    cwd: PADDED,
  };
  const run: CliRun = await first.disk.during(first.trial, () => runCli(context, invocation, { folder }));
  const [trouble] = judgeRun(run);
  const replies = read(run.stdout);
  return all.map((laid) => ({
    replies: race
      ? replies
      : replies.splice(0, laid.trial.steps.length).map((reply) => mapReply(reply, (text) => laid.neutral(text))),
    trouble,
    evidence: run.evidence,
    ...laid.disk.inspect(),
  }));
}

export function cliStage(context: CaseContext, profile: Profile): Stage {
  return async (trials) => {
    const results: Performed[] = [];
    for (let first = 0; first < trials.length; first += TRIALS_PER_PROCESS) {
      results.push(...(await inOneProcess(context, profile, trials.slice(first, first + TRIALS_PER_PROCESS))));
    }
    return results;
  };
}

/** Performs `batch` together, once for the group. Any other trial, or one that a crash spoiled, gets its own process. */
export async function batchedCliStage(context: CaseContext, profile: Profile, batch: () => Trial[]): Promise<Stage> {
  const fresh = cliStage(context, profile);
  const performed = await context.shared(`batch on ${context.backend}`, async () => {
    const trials = batch();
    const results = await fresh(trials);
    return new Map(trials.map((trial, index) => [JSON.stringify(trial), results[index]]));
  });
  return async (trials) => {
    const keys = trials.map((trial) => JSON.stringify(trial));
    const known = keys.flatMap((key) => performed.get(key) ?? []);
    // Asking again means wanting a run of its own.
    for (const key of keys) performed.delete(key);
    return known.length === trials.length && !known.some(({ trouble }) => trouble) ? known : fresh(trials);
  };
}
