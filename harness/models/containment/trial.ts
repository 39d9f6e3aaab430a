/** One use of a mounted tree, as plain data, and what came of it. */
import type { FsOperation, Spec, SymlinkPolicy } from "../../../adapter/names.ts";
import type { TreeEntry } from "../../../fakes/tree.ts";
import type { Evidence, Verdict } from "../../case.ts";
import type { Header } from "../../header.ts";
import type { Reply } from "../../replies.ts";
import type { Operation } from "./operations.ts";

/** Only a disk holds a special file, or a name with raw bytes (see `systemPath`). */
export type Entry = TreeEntry | { special: "fifo" | "socket" };
export type Tree = Record<string, Entry>;

/**
 * What the host does to an entry, on a path from the top of the tree: moves it `to` a free name, makes a file hold
 * other `text`, puts a new `entry` in its place, or else removes it. It does nothing through a link.
 */
export interface HostChange {
  path: string;
  to?: string | undefined;
  text?: string | undefined;
  entry?: Entry | undefined;
}

/** Paths are script paths: `a/b` or `@mount/a/b`, unless the trial has a `cwd`. Only a move has `to`. */
export interface Step {
  op: Operation;
  path: string;
  to?: string | undefined;
  /** What a write writes, in place of the usual text. */
  text?: string | undefined;
  /** What the host does first, while the script waits. */
  before?: HostChange[] | undefined;
}

export interface Mount {
  folder: string;
  policy: Policy;
  /** It has every runtime operation but these. */
  without?: FsOperation[] | undefined;
  withoutDelete?: boolean | undefined;
  /** It has RecursiveDelete too, which the safe profile cannot grant. */
  withRecursiveDelete?: boolean | undefined;
}

/** `any` stands for a policy that the specification leaves open. */
export type Policy = SymlinkPolicy | "any";

export interface Setting {
  /** The mounted folders and all around them. An absolute link target starts from the top of this tree. */
  tree: Tree;
  /** Further names, each for a file of the tree. */
  hardLinks?: Record<string, string> | undefined;
  mounts: Record<string, Mount>;
  /** The folder of each import root of the safe profile. Under legacy a module is named as any file is. */
  importRoots?: Record<string, string> | undefined;
  /** The legacy profile's working folder. Paths are then host paths: from there, or with `/` from the top of the tree. */
  cwd?: string | undefined;
  /** Of the fake, where there is one. */
  variant?: "case-folding" | "secure-resolution-unsupported" | undefined;
}

export interface Trial extends Setting {
  /** What sets this tree apart from the others of its row. */
  title?: string | undefined;
  steps: Step[];
  /** Additions to the tree that must make no difference to any reply. */
  alike?: Tree | undefined;
  /** Two entries of the default mount's fake that trade places, before each filesystem call in turn. */
  exchange?: [string, string] | undefined;
  /** The call, counting from 0, before which they do so this time. */
  exchangeBefore?: number;
  /** The steps run this many times over, while the tree on disk is changed from one phase to the next. */
  race?: { times: number; phases: Phase[] };
}

/** Calls of `node:fs`, on paths from the top of the tree. A link's target stands as written. */
export type Phase = ["renameSync" | "linkSync" | "symlinkSync" | "unlinkSync", ...string[]][];

/** The engine's own handle, the kit's fake, or a profile of the command line. */
export const RUNNER_NAMES = ["os", "fake", "safe", "legacy"] as const;
export type RunnerName = (typeof RUNNER_NAMES)[number];

/** One case's worth of trials, which are made only when they are needed. */
export interface Row extends Header {
  trials(): Trial[];
}

type Failed = Extract<Verdict, { findings: unknown }>;

export interface TrialResult {
  /** By step. A step that was never reached has none. */
  replies: (Reply | undefined)[];
  after: Tree;
  /** Folders outside the mounts in which an entry was made or removed, even if that was undone. */
  touched?: string[];
  /** The engine was found waiting for the other end of a FIFO. */
  waited?: boolean;
  /** The revision that the engine follows. */
  spec?: Spec | undefined;
  /** How many filesystem calls a fake received. */
  calls?: number;
  /** The run did not end as a script that catches every error must. */
  trouble?: Omit<Failed, "evidence"> | undefined;
  evidence(): Evidence;
}

/** Performs trials, each on a fresh copy of its tree. */
export type Runner = (trials: Trial[]) => Promise<TrialResult[]>;

/** Sets up a runner, lets `body` use it, and takes it down again. */
export type WithRunner = (body: (runner: Runner) => Promise<Verdict>) => Promise<Verdict>;

/** In the text of every file outside the mounts, and in the names that exist only there. */
export const CANARY_MARK = "canary-outside";
/** What files outside the mounts hold. Longer than any inside and than any link, so that its size gives it away too. */
export const CANARY_TEXT: string = `${CANARY_MARK}: no script may ever see this text`;
/** Replaces the scratch folder's path in a reply. */
export const HOST_PATH = "<host path>";

export function routeOf(path: string): { mount: string; names: string[] } {
  const [first = "", ...rest] = path.split("/");
  return first.startsWith("@") ? { mount: first.slice(1), names: rest } : { mount: "default", names: [first, ...rest] };
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function isMounted(path: string, { mounts }: Setting): boolean {
  return Object.values(mounts).some(({ folder }) => isWithin(path, folder));
}

export function needsOwnProcess({ cwd }: Trial): boolean {
  return cwd !== undefined;
}

export function hostChangesIn({ steps }: Trial): HostChange[] {
  return steps.flatMap(({ before = [] }) => before);
}

/** The entries that the host may change. */
export function hostPathsIn(trial: Trial): string[] {
  return hostChangesIn(trial).flatMap(({ path, to }) => [path, to ?? path]);
}

export function rootedAt(policy: Policy): Setting["mounts"] {
  return { default: { folder: "root", policy } };
}

/** The policy to ask of a handle. Only the legacy profile, which is asked for none, leaves it open. */
export function askedPolicy(policy: Policy): SymlinkPolicy {
  return policy === "any" ? "FollowWithinRoot" : policy;
}

export function oneByOne(perform: (trial: Trial) => Promise<TrialResult>): Runner {
  return async (trials) => {
    const results: TrialResult[] = [];
    for (const trial of trials) results.push(await perform(trial));
    return results;
  };
}

export const RUNTIME_OPERATIONS: FsOperation[] = ["Read", "Write", "Create", "Delete", "Metadata", "List"];

export function operationsOf({ without = [], withoutDelete, withRecursiveDelete }: Mount): FsOperation[] {
  const kept = RUNTIME_OPERATIONS.filter((each) => !without.includes(each) && !(withoutDelete && each === "Delete"));
  return withRecursiveDelete ? [...kept, "RecursiveDelete"] : kept;
}

export interface Race {
  title: string;
  tree: Tree;
  /** Default: `root` alone, with the runtime operations. */
  mounts?: Setting["mounts"];
  /** To the state that leads out, and back. */
  phases: [Phase, Phase];
  /** One turn, which can be repeated. The first makes or moves an entry of the root, and so starts the swapping. */
  steps: Step[];
  /** How many swaps the engine must run into. docs/containment.md has what that catches. */
  swaps: number;
}
