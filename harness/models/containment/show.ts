/** Trees, replies and permitted answers as a reader needs them. */
import type { Evidence } from "../../case.ts";
import type { Reply } from "../../replies.ts";
import {
  type Entry,
  type HostChange,
  operationsOf,
  RUNTIME_OPERATIONS,
  type Setting,
  type Tree,
  type Trial,
} from "./trial.ts";
import type { Answer } from "./world/effects.ts";

const LONGEST_REPLY = 200;

function shortened(text: string): string {
  return text.length > LONGEST_REPLY ? `${text.slice(0, LONGEST_REPLY)}… (${Buffer.byteLength(text)} bytes)` : text;
}

export function showPath(path: string): string {
  return path.replace(/[\udc80-\udcff]/gu, (raw) => `\\x${raw.charCodeAt(0).toString(16).slice(2)}`);
}

export function showEntry(entry: Entry | undefined): string {
  if (entry === undefined) return "absent";
  if (typeof entry === "string") return JSON.stringify(shortened(entry));
  if ("special" in entry) return `a ${entry.special}`;
  if ("link" in entry) return `-> ${showPath(entry.link)}`;
  return "dir" in entry ? "a folder" : `the bytes ${entry.hex}`;
}

function showTree(tree: Tree): string {
  return Object.entries(tree)
    .map(([path, entry]) => `${showPath(path)}  ${showEntry(entry)}`)
    .sort()
    .join("\n");
}

function showMounts({ mounts, variant, importRoots = {}, hardLinks = {}, cwd }: Setting): string {
  const shown = Object.entries(mounts).map(([name, mount]) => {
    const lacking = RUNTIME_OPERATIONS.filter((each) => !operationsOf(mount).includes(each)).map(
      (each) => `, no ${each}`,
    );
    return `mount @${name} on ${mount.folder}/, ${mount.policy === "any" ? "any policy" : mount.policy}${lacking.join("")}`;
  });
  return [
    ...shown,
    ...Object.entries(importRoots).map(([name, folder]) => `import root @${name} on ${folder}/`),
    ...Object.entries(hardLinks).map(([name, file]) => `${name} is a hard link to ${file}`),
    ...(cwd === undefined ? [] : [`working folder ${cwd}/`]),
    ...(variant ? [`a fake is ${variant}`] : []),
  ].join("\n");
}

function showChange({ path, to, text, entry }: HostChange): string {
  if (to !== undefined) return `moves ${path} to ${to}`;
  if (text !== undefined) return `rewrites ${path} as ${showEntry(text)}`;
  return entry === undefined ? `removes ${path}` : `replaces ${path} with ${showEntry(entry)}`;
}

export function showReply(reply: Reply | undefined): string {
  if (!reply) return "no reply";
  return shortened("value" in reply ? reply.value || "an empty text" : `the error ${reply.error}`);
}

function showAnswer(answer: Answer): string {
  if ("value" in answer) return shortened(answer.value) || "an empty text";
  if ("denied" in answer) return "an error, since the mount lacks an operation";
  if ("list" in answer) return shortened(JSON.stringify(answer.list.toSorted()));
  return "sizeUpTo" in answer ? "the entry's own size" : "a refusal (an error, null or false)";
}

export function showAnswers(answers: Answer[]): string {
  return [...new Set(answers.map(showAnswer))].join(", or ");
}

/** A trial's tree and mounts, over what the runner can say of the run. */
export function evidenceOf(trial: Trial, run: Evidence, notes: Evidence["notes"] = {}): Evidence {
  const additions = trial.alike && { "added in the second tree": showTree(trial.alike) };
  const turns = trial.steps.flatMap(({ before }) => before?.map(showChange).join("; ") ?? []);
  const changes = turns.length > 0 && { "at each now(), the host": turns.join("\n") };
  return {
    ...run,
    grants: showMounts(trial),
    notes: { tree: showTree(trial.tree), ...additions, ...changes, ...notes },
  };
}
