/** A run written out as POSIX shell, for a person to repeat. */
import { posix } from "node:path";
import { quote } from "shlex";
import type { Tree, TreeEntry } from "../../fakes/tree.ts";
import type { Evidence } from "../case.ts";

import { CANARY_FILES, type Invocation, SCRATCH, SCRIPT_FILE } from "./invocation.ts";

function word(text: string): string {
  if (text === "") return "''";
  return text
    .split(SCRATCH)
    .map((part) => part && quote(part))
    .join(`"${SCRATCH}"`);
}

function creation(path: string, entry: TreeEntry): string[] {
  if (typeof entry === "string") return [`printf %s ${word(entry)} > ${word(path)}`];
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
  const { script, files = {}, cwd } = invocation;
  const variables = Object.entries(env).map(([key, value]) => word(`${key}=${value}`));
  const command = [...(variables.length > 0 ? ["env", ...variables] : []), ...words.map(word)].join(" ");
  const steps = [
    `cd "$(mktemp -d)" && ${SCRATCH.slice(1)}=$PWD`,
    ...treeCommands(files),
    ...(cwd ? [`mkdir -p ${word(cwd)} && cd ${word(cwd)}`] : []),
    ...treeCommands({ ...CANARY_FILES, ...(script === undefined ? {} : { [SCRIPT_FILE]: script }) }),
    `printf %s ${word(stdin)} | ${command}`,
  ];
  return { script, command, notes: { "to repeat by hand": steps.join("\n") } };
}
