/** Walks a path one component at a time under a symlink policy, never leaving the root (CAP 8.3). */
import type { HostFailure } from "../../adapter/host.ts";
import type { SymlinkPolicy } from "../../adapter/names.ts";
import { hostError } from "../host.ts";
import { childrenOf, type Entry, kindOf } from "./storage.ts";

/** Carries a failed reply out of a walk. */
export class Refused {
  readonly reply: HostFailure;

  constructor(code: string) {
    this.reply = code === "not_found" ? { status: "notFound" } : hostError(code, code.replaceAll("_", " "));
  }
}

/** Where a path leads. `slot` is absent for the root, which has no name that could be created or removed. */
export interface Place {
  entry: Entry | undefined;
  slot?: { folder: Entry; name: string };
  throughFinalLink: boolean;
}

export interface Rules {
  root: Entry;
  policy: SymlinkPolicy;
  foldsCase: boolean;
}

/** Whether an operation is about what a final link points to, or about the link itself. */
export type Subject = "target" | "entry";

const MAX_LINKS = 40;

function fold(name: string): string {
  return name.normalize("NFD").toLowerCase();
}

function lookUp(folder: Entry, name: string, { foldsCase }: Rules): Entry | undefined {
  return foldsCase ? childrenOf(folder).find((child) => fold(child.name) === fold(name)) : folder.getChild(name);
}

export function resolve(path: string[], subject: Subject, rules: Rules): Place {
  if (path.some((name) => /^\.{0,2}$|[/\0]/.test(name))) throw new Refused("invalid_path");
  const pending = [...path];
  let folder = rules.root;
  let links = 0;
  let throughFinalLink = false;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (folder === rules.root || !folder.parent) throw new Refused("symlink_refused");
      folder = folder.parent;
      continue;
    }
    const entry = lookUp(folder, name, rules);
    const isFinal = pending.length === 0;
    if (entry && kindOf(entry) === "Symlink") {
      if (rules.policy === "DenyAll") throw new Refused("symlink_refused");
      if (!isFinal || subject === "target") {
        const target = entry.getNode().symlink;
        // A handle does not know its own absolute path, so no absolute target is inside it.
        if (target.startsWith("/") || (isFinal && rules.policy === "OperateOnFinalEntry")) {
          throw new Refused("symlink_refused");
        }
        if (++links > MAX_LINKS) throw new Refused("symlink_loop");
        throughFinalLink ||= isFinal;
        pending.unshift(...target.split("/"));
        continue;
      }
    }
    if (isFinal) return { entry, slot: { folder, name }, throughFinalLink };
    if (!entry || kindOf(entry) !== "Directory") throw new Refused("not_found");
    folder = entry;
  }
  return { entry: folder, throughFinalLink };
}
