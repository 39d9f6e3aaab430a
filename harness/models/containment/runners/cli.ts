/** Trials through the command line. Many share one process, each with a tree and mounts of its own. */
import { relative } from "node:path";
import type { CaseContext } from "../../../case.ts";
import { runCli } from "../../../drivers/cli/driver.ts";
import { type Invocation, mountOptions, type Profile, SCRATCH, SCRIPT_FILE } from "../../../drivers/cli/invocation.ts";
import { judgeRun, troubleOf, verdictOf } from "../../../drivers/cli/judge.ts";
import { reveals } from "../../../leaks.ts";
import { mapReply, type Reply } from "../../../replies.ts";
import { programOf } from "../script.ts";
import {
  CANARY_TEXT,
  needsOwnProcess,
  operationsOf,
  type Runner,
  routeOf,
  type Step,
  type Trial,
  type TrialResult,
} from "../trial.ts";
import { type Disk, type DiskWorld, PADDED } from "./disk-world.ts";

/** Keeps within 256 open files, and within the 32,767 characters that Windows allows a command line. */
const TRIALS_PER_PROCESS = 150;

/** A trial's tree on disk, as one profile of the command line reaches it. */
class MountedTrial {
  readonly trial: Trial;
  readonly world: DiskWorld;
  readonly #profile: Profile;
  readonly #tag: string;

  constructor(trial: Trial, profile: Profile, disk: Disk, tag: string) {
    this.trial = trial;
    this.world = disk.worldOf(trial, tag);
    this.#profile = profile;
    this.#tag = tag;
  }

  get roots(): { name: string; path: string; operations: string[] }[] {
    return Object.entries(this.trial.mounts).map(([name, mount]) => ({
      name: `${this.#tag}-${name}`,
      path: this.world.pathOf(mount.folder),
      operations: operationsOf(mount),
    }));
  }

  get importOptions(): string[] {
    const roots = Object.entries(this.trial.importRoots ?? {});
    return roots.flatMap(([name, folder]) => [
      "--allow-import-root",
      `${this.#tag}-${name}=${this.world.pathOf(folder)}`,
    ]);
  }

  get steps(): Step[] {
    return this.trial.steps.map(({ path, to, ...step }) => ({
      ...step,
      path: this.#spell(path),
      to: to && this.#spell(to),
    }));
  }

  /** A reply, less what differs from one copy of a tree to the next. A script may see the paths that it wrote. */
  normalized(reply: Reply | undefined): Reply | undefined {
    const mounts = Object.keys(this.trial.cwd === undefined ? this.trial.mounts : {}).map((mount) => `@${mount}`);
    const unspelled = mapReply(reply, (text) =>
      mounts.reduce((sofar, mount) => sofar.replaceAll(this.#spell(mount), mount), text),
    );
    return this.world.withoutHostPath(unspelled);
  }

  #spell(path: string): string {
    if (this.trial.cwd !== undefined) return path.startsWith("/") ? this.world.pathOf(path.slice(1)) : path;
    const { mount, names } = routeOf(path);
    const hostPath = this.world.pathOf(this.trial.mounts[mount]?.folder ?? "");
    return [this.#profile === "legacy" ? hostPath : `@${this.#tag}-${mount}`, ...names].join("/");
  }
}

function granting(all: MountedTrial[], profile: Profile): Invocation {
  const roots = all.flatMap((each) => each.roots);
  if (profile === "legacy") return { profile, env: { TSUMUGI_SANDBOX: roots.map(({ path }) => path).join() } };
  const mounts = roots.flatMap(({ name, path, operations }) => mountOptions(name, path, operations));
  return { profile, options: [...mounts, ...all.flatMap((each) => each.importOptions)] };
}

function starting({ trial, world }: MountedTrial, disk: Disk, script: string, forRepl = false): Invocation {
  // A broken engine may read a link's target from its working folder, so that is padded too.
  const cwd = trial.cwd === undefined ? PADDED : relative(disk.folder, world.pathOf(trial.cwd));
  if (forRepl) return { cwd, stdin: script };
  // The script is no part of the tree.
  return trial.cwd === undefined
    ? { cwd, script }
    : { cwd, files: { [SCRIPT_FILE]: script }, arguments: [`${SCRATCH}/${SCRIPT_FILE}`] };
}

async function inOneProcess(
  context: CaseContext,
  profile: Profile,
  disk: Disk,
  trials: Trial[],
): Promise<TrialResult[]> {
  const all = trials.map((trial, index) => new MountedTrial(trial, profile, disk, `t${index}`));
  const steps = all.flatMap((each) => each.steps);
  // A race has its process to itself.
  const [first, ...others] = all as [MountedTrial, ...MountedTrial[]];
  const { race } = first.trial;
  const { script, forRepl, read } = programOf(steps, race);
  const invocation = { ...granting(all, profile), ...starting(first, disk, script, forRepl) };
  const worlds = others.map(({ world }) => world);
  const run = await first.world.during(first.trial, () => runCli(context, invocation, { folder: disk.folder }), worlds);
  // The model judges the replies of an orderly run. It sees neither stderr nor the replies of any other run.
  const isUnjudged = troubleOf(run) || run.code !== 0 || reveals(run.diagnostics, CANARY_TEXT);
  // Nothing says how a REPL ends after an input has failed.
  const exit = forRepl && run.code === 1 ? "error" : 0;
  const verdict = verdictOf(run, judgeRun(run, { exit, hidden: isUnjudged ? [CANARY_TEXT] : [] }));
  const replies = read(run.stdout);
  return all.map((each) => ({
    replies: race ? replies : replies.splice(0, each.trial.steps.length).map((reply) => each.normalized(reply)),
    spec: context.target.definition.spec,
    trouble: "findings" in verdict ? verdict : undefined,
    evidence: () => ({ script, ...run.evidence() }),
    ...each.world.inspect(),
  }));
}

export function cliRunner(context: CaseContext, profile: Profile, disk: Disk): Runner {
  return async (trials) => {
    const results: TrialResult[] = [];
    const size = trials.some(needsOwnProcess) ? 1 : TRIALS_PER_PROCESS;
    for (let first = 0; first < trials.length; first += size) {
      results.push(...(await inOneProcess(context, profile, disk, trials.slice(first, first + size))));
    }
    return results;
  };
}
