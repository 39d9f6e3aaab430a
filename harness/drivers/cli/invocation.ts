/** One use of a `tsumugi` command, as plain data. */
import type { Backend } from "../../../adapter/names.ts";
import type { Tree } from "../../../fakes/tree.ts";
import type { Evidence, TargetFacts } from "../../case.ts";
import type { Command } from "../../rows/schema.ts";

export type Release = "n-1" | "n";
export type Profile = "safe" | "legacy";

/** Stands for the scratch folder's absolute path in options, variables, scripts, file contents and link targets. */
export const SCRATCH = "$SCRATCH";
export const SCRIPT_FILE = "main.tsg";

/** A long text that a recipe can abbreviate. */
export function filler(bytes: number): string {
  return "x".repeat(bytes);
}

export const DEFAULT_PROFILE: Record<Release, Profile> = { "n-1": "legacy", n: "safe" };

export interface Invocation extends Command {
  /** Saved as main.tsg in the working folder and named after the options. Without it, the options are all there is. */
  script?: string;
  /** Words before the command, such as a tracer or a memory limit. No table can give these. */
  wrapper?: string[];
}

/** The options that choose the backend and the profile, then the invocation's own. */
export function optionWords(
  { profile = "safe", options = [] }: Invocation,
  release: Release,
  backend: Backend,
): string[] {
  const implied = profile === "unstated" || profile === DEFAULT_PROFILE[release];
  return [...(backend === "vm" ? ["--vm"] : []), ...(implied ? [] : ["--profile", profile]), ...options];
}

/** The profile that the command should run under. */
export function profileOf({ profile = "safe", options = [] }: Invocation, release: Release): Profile {
  if (profile !== "unstated") return profile;
  if (!options.includes("--profile")) return DEFAULT_PROFILE[release];
  return options[options.indexOf("--profile") + 1] === "legacy" ? "legacy" : "safe";
}

export function scriptWords({ script, arguments: words = [] }: Invocation): string[] {
  return script === undefined ? words : [SCRIPT_FILE, ...words];
}

export function inputsOf(invocation: Invocation): Evidence {
  const { script, stdin, env = {}, release = "n" } = invocation;
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
  const words = [...variables, "tsumugi", ...optionWords(invocation, release, "tree"), ...scriptWords(invocation)];
  return { script: (script ?? stdin)?.slice(0, 4000), command: words.join(" ") };
}

export function hasRelease(release: Release): (facts: TargetFacts) => boolean {
  return ({ cli }) => cli?.release === release || cli?.otherRelease === true;
}

/** The options that mount `path` as `name`. */
export function mountOptions(name: string, path: string, operations: readonly string[]): string[] {
  return ["--fs-root", `${name}=${path}`, "--fs-op", `${name}=${operations.join(",").toLowerCase()}`];
}

export const CLI_OPERATIONS = ["read", "write", "create", "delete", "metadata", "list"] as const;

/** A tree moved into `folder`, which exists even if the tree is empty. */
export function under(folder: string, tree: Tree): Tree {
  const moved = Object.entries(tree).map(([path, entry]) => [`${folder}/${path}`, entry]);
  return { [folder]: { dir: true }, ...Object.fromEntries(moved) };
}
