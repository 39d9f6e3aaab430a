/** Trees, replies and permitted answers as a reader needs them. */
import type { Tree, TreeEntry } from "../../../fakes/tree.ts";
import type { Evidence } from "../../case.ts";
import type { Reply } from "../../replies.ts";
import type { Setting, Trial } from "./trial.ts";
import type { Answer } from "./world/effects.ts";

const LONGEST_REPLY = 200;

export function showEntry(entry: TreeEntry | undefined): string {
  if (entry === undefined) return "absent";
  if (typeof entry === "string") return JSON.stringify(entry);
  if ("link" in entry) return `-> ${entry.link}`;
  return "dir" in entry ? "a folder" : `the bytes ${entry.hex}`;
}

function showTree(tree: Tree): string {
  return Object.entries(tree)
    .map(([path, entry]) => `${path}  ${showEntry(entry)}`)
    .sort()
    .join("\n");
}

function showMounts({ mounts, variant }: Setting): string {
  const shown = Object.entries(mounts).map(
    ([mount, { folder, policy, withoutDelete }]) =>
      `mount @${mount} on ${folder}/, ${policy === "any" ? "any policy" : policy}${withoutDelete ? ", no Delete" : ""}`,
  );
  return [...shown, ...(variant ? [`a fake is ${variant}`] : [])].join("\n");
}

export function showReply(reply: Reply | undefined): string {
  if (!reply) return "no reply";
  return ("value" in reply ? reply.value || "an empty text" : `the error ${reply.error}`).slice(0, LONGEST_REPLY);
}

function showAnswer(answer: Answer): string {
  if ("value" in answer) return answer.value || "an empty text";
  if ("list" in answer) return JSON.stringify(answer.list.toSorted());
  return "sizeUpTo" in answer ? "the entry's own size" : "a refusal (an error, null or false)";
}

export function showAnswers(answers: Answer[]): string {
  return [...new Set(answers.map(showAnswer))].join(", or ");
}

/** A trial's tree and mounts, over what the runner can say of the run. */
export function evidenceOf(trial: Trial, run: Evidence, notes: Evidence["notes"] = {}): Evidence {
  const additions = trial.alike && { "added in the second tree": showTree(trial.alike) };
  return { ...run, grants: showMounts(trial), notes: { tree: showTree(trial.tree), ...additions, ...notes } };
}
