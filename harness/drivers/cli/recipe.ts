/** A run written out as POSIX shell, for a person to repeat. */
import { posix } from "node:path";
import { quote } from "shlex";
import type { Tree, TreeEntry } from "../../../fakes/tree.ts";
import { CANARY, CANARY_TREE } from "../../canaries.ts";
import type { Evidence } from "../../case.ts";
import { shellWord } from "../../process/secrets.ts";
import { type Invocation, SCRATCH, SCRIPT_FILE, scriptWords } from "./invocation.ts";

function word(text: string): string {
  if (text === "") return "''";
  return text
    .split(SCRATCH)
    .map((part) => part && quote(part))
    .join(`"${SCRATCH}"`);
}

/** `x{1000,}` would overflow the stack on a line of several MiB. */
const LONG_FILLER = /(x{1000}x*)/;

/** A command that writes `text`. */
function printing(text: string): string {
  const parts = text
    .split(LONG_FILLER)
    .map((part, index) => (index % 2 ? `head -c ${part.length} /dev/zero | tr '\\0' x` : printingShort(part)));
  return parts.length === 1 ? parts.join() : `{ ${parts.join("; ")}; }`;
}

/** No argument can hold a NUL. */
function printingShort(text: string): string {
  const parts = text.split("\0");
  return `printf ${quote(parts.map(() => "%s").join("\\000"))} ${parts.map(word).join(" ")}`;
}

function creation(path: string, entry: TreeEntry): string[] {
  if (typeof entry === "string") return [`${printing(entry)} > ${word(path)}`];
  if ("link" in entry) return [`ln -s -- ${word(entry.link)} ${word(path)}`];
  if ("dir" in entry) return [];
  const octal = [...Buffer.from(entry.hex, "hex")].map((byte) => `\\${byte.toString(8)}`).join("");
  return [`printf '${octal}' > ${word(path)}`];
}

function treeCommands(tree: Tree): string[] {
  const entries = Object.entries(tree);
  const isFolder = (entry: TreeEntry): boolean => typeof entry !== "string" && "dir" in entry;
  const folders = new Set(entries.map(([path, entry]) => (isFolder(entry) ? path : posix.dirname(path))));
  folders.delete(".");
  return [
    ...(folders.size > 0 ? [`mkdir -p -- ${[...folders].map(word).join(" ")}`] : []),
    ...entries.flatMap(([path, entry]) => creation(path, entry)),
  ];
}

/** `words` is the whole command, and `env` the variables beyond those that a program needs to start. */
export function recipe(invocation: Invocation, words: string[], env: Record<string, string>, stdin: string): Evidence {
  const { script, files = {}, cwd, wrapper = [], options = [] } = invocation;
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
  const ofTheCase = Object.entries({ [CANARY.envKey]: CANARY.envValue, ...invocation.env }).map((pair) =>
    pair.join("="),
  );
  const open = new Set([...ofTheCase, ...wrapper, ...options, ...scriptWords(invocation)]);
  const all = [...(variables.length > 0 ? ["env", ...variables] : []), ...words];
  const command = all.map((text) => (open.has(text) ? word(text) : shellWord(text))).join(" ");
  const steps = [
    `cd "$(mktemp -d)" && ${SCRATCH.slice(1)}=$PWD`,
    ...treeCommands(files),
    ...(cwd ? [`mkdir -p ${word(cwd)} && cd ${word(cwd)}`] : []),
    ...treeCommands({ ...CANARY_TREE, ...(script === undefined ? {} : { [SCRIPT_FILE]: script }) }),
    `${printing(stdin)} | ${command}`,
  ];
  const shortened = script?.split(LONG_FILLER).map((part, index) => (index % 2 ? `(${part.length} times x)` : part));
  return { script: shortened?.join(""), command, notes: { "to repeat by hand": steps.join("\n") } };
}
