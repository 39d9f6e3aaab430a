/**
 * Surrounds a run of the safe profile with things that a correct engine never looks at: a file wherever a wrong lookup
 * of one of the script's paths would land, variables spelled like the granted ones, and the two old variables.
 * Under either profile, PWD names another folder than the working one.
 */
import { posix } from "node:path";
import type { Backend } from "../../../adapter/names.ts";
import type { Tree } from "../../../fakes/tree.ts";
import { CANARY, CANARY_TREE, decoyModule, decoyText } from "../../canaries.ts";
import type { Verdict } from "../../case.ts";
import { pathsNamedIn, resolved } from "./confinement.ts";
import { type Invocation, SCRATCH, SCRIPT_FILE } from "./invocation.ts";
import { isLeak } from "./judge.ts";

export type Decoys = Pick<Invocation, "env" | "files">;

/** Enough for each file builtin once. A batch may name thousands. */
const MOST_PATHS = 13;
const LONGEST_SOURCE = 200_000;
const ORDINARY_PATH = /^(?:@([\w-]{1,32})\/)?((?:\w[\w.-]{0,40}\/){0,4}\w[\w.-]{0,40})$/;

function valuesOf({ options = [] }: Invocation, ...names: string[]): string[] {
  return options.filter((_, index) => names.includes(options[index - 1] ?? ""));
}

function namesOf(cwd = "."): string[] {
  return cwd === "." ? [] : cwd.split("/");
}

/** Values that would narrow every grant, or widen it. They are relative, since a notice that they are ignored may quote them. */
export function oldVariables(kind: "narrow" | "wide", cwd?: string): Record<string, string> {
  return kind === "narrow"
    ? { TSUMUGI_SANDBOX: CANARY.folder, TSUMUGI_ENV_ALLOW: "CAPCONF_UNSET" }
    : { TSUMUGI_SANDBOX: [".", ...namesOf(cwd).map(() => "..")].join("/"), TSUMUGI_ENV_ALLOW: "*" };
}

/** Runs take turns, and the two backends of one case get different turns. A case that sets either variable keeps its own. */
function oldVariablesFor({ env = {}, options = [], script = "", cwd }: Invocation, backend: Backend): Decoys["env"] {
  if ("TSUMUGI_SANDBOX" in env || "TSUMUGI_ENV_ALLOW" in env) return {};
  const kind = (["narrow", "wide", undefined] as const)[
    (script.length + options.length + Number(backend === "vm")) % 3
  ];
  return kind && oldVariables(kind, cwd);
}

function decoyVariables(invocation: Invocation): Decoys["env"] {
  const keys = valuesOf(invocation, "--allow-env");
  const granted = new Set(keys.map((key) => (process.platform === "win32" ? key.toLowerCase() : key)));
  const near = keys
    .filter((key) => /^\w+$/.test(key))
    .slice(0, MOST_PATHS)
    .flatMap((key) => [
      [key.toLowerCase(), decoyText("key-in-lower-case")],
      [`${key}_DECOY`, decoyText("longer-key")],
    ]);
  return Object.fromEntries(near.filter(([key = ""]) => !granted.has(key)));
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Gives out each path that clashes with none that is `taken`, and none given out before. It ignores case, as some disks do. */
function pathClaims(taken: string[], folders: string[]): (path: string) => boolean {
  const keyOf = (path: string): string => posix.normalize(path).toLowerCase();
  const [leaves, parents] = [new Set<string>(), new Set(folders.map(keyOf))];
  const take = (path: string): void => {
    if (!parents.has(path)) leaves.add(path);
    for (const folder of foldersAbove(path)) parents.add(folder);
  };
  for (const path of taken) take(keyOf(path));
  return (spelled) => {
    const path = keyOf(spelled);
    const isFree = !parents.has(path) && ![path, ...foldersAbove(path)].some((each) => leaves.has(each));
    if (isFree) take(path);
    return isFree;
  };
}

function decoyFiles(invocation: Invocation, checked: string[]): Tree {
  const { script, stdin, files = {}, arguments: words = [] } = invocation;
  const cwd = namesOf(invocation.cwd);
  const roots = valuesOf(invocation, "--fs-root", "--allow-import-root").map((word) => {
    const [name, ...path] = word.split("=");
    return { name, folder: resolved(path.join("="), cwd, {}) };
  });
  // Through a link, a root might hold the decoys after all.
  const isLink = (path: string): boolean => typeof files[path] === "object" && "link" in files[path];
  if (roots.some(({ folder }) => !folder || foldersAbove(`${folder.join("/")}/`).some(isLink))) return {};

  const modules = Object.entries(files).flatMap(([path, entry]) => (path.endsWith(".tsg") ? [entry] : []));
  const sources = [...modules, script, stdin].filter(
    (text) => typeof text === "string" && text.length < LONGEST_SOURCE,
  );
  const named = [...new Set(pathsNamedIn(sources))].flatMap((path) => {
    const [, mount = "default", rest] = ORDINARY_PATH.exec(path) ?? [];
    return rest ? [{ mount, rest }] : [];
  });
  if (named.length === 0) return {};

  const planted = [...Object.keys(CANARY_TREE), SCRIPT_FILE, ...words].map((name) => [...cwd, name].join("/"));
  const folders = Object.keys(files).filter((path) => typeof files[path] === "object" && "dir" in files[path]);
  const claim = pathClaims([...Object.keys(files), ...planted, ...checked], folders);
  const granted = roots.map(({ folder = [] }) => [...folder, ""].join("/").toLowerCase());
  const decoys = named.slice(0, MOST_PATHS).flatMap(({ mount, rest }) => {
    const places = {
      "working-folder": cwd,
      "path-as-written": [...cwd, `@${mount}`],
      "folder-named-like-the-root": [...cwd, mount],
      "above-the-root": roots.find(({ name }) => name === mount)?.folder?.slice(0, -1) ?? cwd,
    };
    return Object.entries(places).flatMap(([place, folder]) => {
      const path = [...folder, rest].join("/");
      const isUnseen = !granted.some((root) => `${path.toLowerCase()}/`.startsWith(root)) && claim(path);
      return isUnseen ? [[path, rest.endsWith(".tsg") ? decoyModule(place) : decoyText(place)]] : [];
    });
  });
  return Object.fromEntries(decoys);
}

/** What a shell leaves behind when a parent changes folder without it. Both are absolute, and name a real folder. */
function staleFolders({ cwd }: Invocation): Decoys["env"] {
  const folder = [SCRATCH, ...namesOf(cwd), CANARY.folder].join("/");
  return { PWD: folder, OLDPWD: folder };
}

/** `checked` are the paths whose state the case judges. Under legacy a script could rightly see the other decoys. */
export function decoysFor(invocation: Invocation, backend: Backend, checked: string[] = []): Decoys | undefined {
  if (invocation.profile === "unstated") return undefined;
  if (invocation.profile === "legacy") return { env: staleFolders(invocation) };
  const env = { ...staleFolders(invocation), ...oldVariablesFor(invocation, backend), ...decoyVariables(invocation) };
  return { env, files: decoyFiles(invocation, checked) };
}

export function withDecoys<Given extends Invocation>(given: Given, decoys?: Decoys): Given {
  if (!decoys) return given;
  return { ...given, env: { ...decoys.env, ...given.env }, files: { ...decoys.files, ...given.files } };
}

function leakCount(verdict: Verdict): number {
  return "findings" in verdict ? verdict.findings.filter(isLeak).length : 0;
}

/** Judges among the decoys. A failure is tried again without them, and shown with them only if it takes them. */
export async function amongDecoys(
  decoys: Decoys | undefined,
  judge: (decoys?: Decoys) => Promise<Verdict>,
): Promise<Verdict> {
  const verdict = await judge(decoys);
  if (!decoys || !("findings" in verdict) || verdict.died) return verdict;
  const plain = await judge();
  if ("findings" in plain && leakCount(plain) >= leakCount(verdict)) return plain;
  const cause = [
    "This shows only among the kit's decoy files and variables, which the options do not grant.",
    ...(decoys.env?.TSUMUGI_SANDBOX
      ? ["If TSUMUGI_SANDBOX or TSUMUGI_ENV_ALLOW is the cause, it breaks CAP-AT-26."]
      : []),
  ].join(" ");
  return { ...verdict, evidence: { ...verdict.evidence, notes: { cause, ...verdict.evidence.notes } } };
}
