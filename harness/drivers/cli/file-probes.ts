/** Each builtin that reaches outside, as a probe that succeeds and one that is denied. */
import type { Tree } from "../../../fakes/tree.ts";
import { CANARY } from "../../canaries.ts";
import { type Example, exampleOf, FILE_BUILTINS, type FileBuiltin } from "../../catalog/files.ts";
import type { Expectation } from "../../rows/schema.ts";
import { literal } from "../../rows/script.ts";
import { type CLI_OPERATIONS, mountOptions, under } from "./invocation.ts";
import { type Answer, type Probe, raises, returns } from "./probes.ts";

export type Operation = (typeof CLI_OPERATIONS)[number];

export interface DiskCall {
  name: string;
  needs: Operation[];
  /** What the path holds beforehand. `""` is the path itself. */
  before: Tree;
  result: string;
  after?: Expectation["disk"];
  /** Those after the path. */
  moreArguments(path: string): string[];
}

const FOLDER = { dir: true } as const;

function onDisk(builtin: FileBuiltin): DiskCall {
  const sampleAt = (path: string): Example =>
    exampleOf(builtin, { path, text: "old", entry: "f", written: "new", movedTo: `${path}-moved` });
  const { before, changes, result } = sampleAt("");
  return {
    name: builtin.name,
    needs: builtin.needs.map((operation) => operation.toLowerCase() as Operation),
    before,
    result: Array.isArray(result) ? JSON.stringify(result) : result,
    after: changes,
    moreArguments: (path) => sampleAt(path).moreArguments,
  };
}

/** Each file builtin as it is used on a real folder. */
export const DISK_CALLS: DiskCall[] = FILE_BUILTINS.map(onDisk);

/** With no filesystem at all, the specifications name both kinds. */
export const NO_FILESYSTEM: Answer[] = [raises("sandbox"), raises("capability")];
/** A failure inside a root (CAP 8.5). */
export const NOT_DONE: Answer[] = [raises("host"), returns(null), returns(false)];
/** For a refusal whose form is unspecified. */
export const FAILS: Answer[] = [raises(), returns(null), returns(false)];

export function callOf({ name, moreArguments }: DiskCall, path: string): string {
  return `${name}(${[path, ...moreArguments(path)].map(literal).join(", ")})`;
}

/** A folder, as the script spells it (with its last `/`) and by its path from the scratch folder. */
export interface Place {
  prefix: string;
  folder: string;
}

function at<Entry>(path: string, entries: Record<string, Entry> = {}): Record<string, Entry> {
  return Object.fromEntries(Object.entries(entries).map(([suffix, entry]) => [path + suffix, entry]));
}

export function allowed(builtin: DiskCall, { prefix, folder }: Place, leaf: string = builtin.name): Probe {
  const path = `${folder}/${leaf}`;
  return {
    call: callOf(builtin, prefix + leaf),
    gives: returns(builtin.result),
    files: { ...under(folder, {}), ...at(path, builtin.before) },
    leaves: at(path, builtin.after),
  };
}

/** The call that `allowed` makes, with no effect. */
export function refused(builtin: DiskCall, place: Place, gives: Probe["gives"], leaf: string = builtin.name): Probe {
  const { leaves = {}, ...probe } = allowed(builtin, place, leaf);
  const made = Object.keys(leaves).filter((path) => !Object.hasOwn(probe.files ?? {}, path));
  return { ...probe, gives, leaves: Object.fromEntries(made.map((path) => [path, null])) };
}

/** Two refusals that must read the same: of a path that exists, and of one that does not. */
export function refusedAlike(builtin: DiskCall, place: Place, gives: Probe["gives"]): Probe[] {
  const states = { present: Object.keys(builtin.before).length > 0 ? builtin.before : { "": FOLDER }, absent: {} };
  return Object.entries(states).map(([state, before]) => {
    const own = `${builtin.name}-${state}`;
    return {
      ...refused({ ...builtin, before }, place, gives, own),
      alike: { label: builtin.name + place.prefix, own },
    };
  });
}

/** Removals that would take more than CAP 8.4 allows. */
export function wideRemovals({ prefix, folder }: Place): Probe[] {
  const removals: [builtin: string, leaf: string, before: Tree][] = [
    ["remove", "empty", { "": FOLDER }],
    ["remove", "full", { "/f": "kept" }],
    ["remove_dir", "tree", { "/d/f": "kept" }],
    ["remove_dir", "file", { "": "kept" }],
  ];
  return removals.map(([builtin, leaf, before]) => ({
    call: `${builtin}("${prefix}${leaf}")`,
    gives: NOT_DONE,
    files: at(`${folder}/${leaf}`, before),
  }));
}

export const DENIED = {
  env: { call: `env("${CANARY.envKey}")`, gives: raises("capability") },
  clock: { call: "now()", gives: raises("capability") },
  stdin: { call: "input()", gives: raises("capability") },
  exit: { call: "exit(9)", gives: raises("capability") },
  files: { call: `read_file("${CANARY.file}")`, gives: NO_FILESYSTEM },
} satisfies Record<string, Probe>;

export const GRANTED_ENV = { GRANTED: "granted-value" };
export const GRANTED_LINE = "first line";

/** What each option needs in order to show that it works. */
export const GRANTED: Record<keyof typeof DENIED, Probe> = {
  env: { ...reads("GRANTED", GRANTED_ENV.GRANTED), options: [["--allow-env", "GRANTED"]] },
  clock: { ...tellsTheTime(), options: [["--allow-clock"]] },
  stdin: { call: "input()", gives: returns(GRANTED_LINE), options: [["--allow-script-stdin"]] },
  // A valid code would end the run.
  exit: { call: "exit(256)", gives: raises("argument"), options: [["--allow-exit"]] },
  files: {
    call: 'read_file("@data/f")',
    gives: returns("data"),
    options: [mountOptions("data", "data", ["read"])],
    files: { "data/f": "data" },
  },
};

/** Holds for a clock in seconds that is within a day of this one. */
export function tellsTheTime(): Probe {
  const today = Math.floor(Date.now() / 86_400_000);
  return { call: `abs(now() / 86400 - ${today}) <= 1`, gives: returns(true) };
}

export function reads(key: string, value: string | null): Probe {
  return { call: `env(${literal(key)})`, gives: returns(value) };
}

export function reading(path: string, gives: Probe["gives"]): Probe {
  return { call: `read_file("${path}")`, gives };
}
