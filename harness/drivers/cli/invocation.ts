/** One use of a `tsumugi` command, as plain data. */
import type { Backend } from "../../../adapter/names.ts";
import type { Tree } from "../../../fakes/tree.ts";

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

export interface Invocation {
  /** `--profile` is passed only where this is not the release's default. Default: safe. `unstated` never passes it. */
  profile?: Profile | "unstated";
  options?: string[];
  /** Saved as main.tsg in the working folder and named after the options. Without it, the options are all there is. */
  script?: string;
  /** The words after the script. */
  arguments?: string[];
  /** By path from the scratch folder. */
  files?: Tree;
  /** The working folder, by path from the scratch folder. Default: the scratch folder. The canaries are planted here. */
  cwd?: string;
  /** Default: canary lines. */
  stdin?: string;
  env?: Record<string, string>;
  /** Words before the command, such as a tracer or a memory limit. */
  wrapper?: string[];
  /** Runs the target's command for this release. Default: its main command. */
  release?: Release;
  /** The options are what the case tests, so that their refusal is an answer and not a failed set-up. */
  testsOptions?: boolean;
  /** For stdout and stderr together. Default: 1 MiB. */
  maxOutputBytes?: number;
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

export function scriptWords({ script, arguments: words = [] }: Invocation): string[] {
  return script === undefined ? words : [SCRIPT_FILE, ...words];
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
