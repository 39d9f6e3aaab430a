/** What each operation does on Linux once its paths are resolved. The kit's tests hold this to the real kernel. */
import type { EntryKind } from "../../../../adapter/names.ts";
import { type Operation, saidIn, textWrittenBy } from "../operations.ts";
import { type HostChange, isWithin, type Step } from "../trial.ts";
import {
  FOLDER,
  isSameFile,
  kindOf,
  linkTarget,
  namesIn,
  parentOf,
  type World,
  withEntry,
  withMoves,
  withoutEntry,
  withText,
} from "./entries.ts";

/** The size of a folder or of a link differs between systems, so it only has a bound. */
export type Answer =
  { value: string } | { list: string[] } | { sizeUpTo: number } | { refused: true } | { denied: true };

export interface Outcome {
  answer: Answer;
  world: World;
}

export function refusal(world: World): Outcome {
  return { answer: { refused: true }, world };
}

export function done(world: World): Outcome {
  return { answer: { value: "true" }, world };
}

/** The operations that tell only what kind of entry is there. */
export const ANSWERS_FROM_KIND: Partial<Record<Operation, (kind: EntryKind) => boolean | string>> = {
  path_exists: () => true,
  is_file: (kind) => kind === "File",
  is_dir: (kind) => kind === "Directory",
  entry_kind: (kind) => kind,
};

function look(world: World, op: Operation, at: string): Answer | undefined {
  const entry = world.entries.get(at);
  const kind = kindOf(entry);
  if (kind === undefined) return undefined;
  const fromKind = ANSWERS_FROM_KIND[op];
  if (fromKind) return { value: String(fromKind(kind)) };
  if (op === "list_dir") return kind === "Directory" ? { list: namesIn(world, at) } : undefined;
  if (typeof entry === "string") {
    const said = op === "import" ? saidIn(entry) : undefined;
    if (op === "import") return said === undefined ? undefined : { value: said };
    if (op === "read_lines") return { list: entry === "" ? [] : entry.replace(/\n$/, "").split("\n") };
    return { value: op === "file_size" ? String(Buffer.byteLength(entry)) : entry };
  }
  if (op !== "file_size") return undefined;
  const target = linkTarget(entry);
  // On a disk, an absolute target has the scratch folder in front.
  return {
    sizeUpTo: target === undefined || target.startsWith("/") ? Number.MAX_SAFE_INTEGER : Buffer.byteLength(target),
  };
}

function isFree(world: World, at: string): boolean {
  return !world.entries.has(at) && kindOf(world.entries.get(parentOf(at))) === "Directory";
}

/** The world without the entry at `at`, if it is of the kind meant and holds nothing. */
function removed(world: World, at: string, asFolder: boolean): World | undefined {
  const kind = kindOf(world.entries.get(at));
  const removable = kind !== undefined && (kind === "Directory") === asFolder && namesIn(world, at).length === 0;
  return removable ? withoutEntry(world, at) : undefined;
}

function renamed(world: World, from: string, to: string): World | undefined {
  const kind = kindOf(world.entries.get(from));
  if (kind === undefined) return undefined;
  if (isSameFile(world, from, to)) return world;
  if (isWithin(to, from)) return undefined;
  const cleared = isFree(world, to) ? world : removed(world, to, kind === "Directory");
  return cleared && withMoves(cleared, [[from, to]]);
}

function written(world: World, at: string, text: string, may: { create?: true; open?: true }): World | undefined {
  const allowed = (may.create && isFree(world, at)) || (may.open && kindOf(world.entries.get(at)) === "File");
  return allowed ? withText(world, at, text) : undefined;
}

export function afterHost(world: World, { path, to, text, entry }: HostChange): World {
  const kind = kindOf(world.entries.get(path));
  if (to !== undefined)
    return kind && isFree(world, to) && !isWithin(to, path) ? withMoves(world, [[path, to]]) : world;
  if (text !== undefined) return kind === "File" ? withText(world, path, text) : world;
  const cleared = withoutEntry(world, path);
  return entry !== undefined && isFree(cleared, path) ? withEntry(cleared, path, entry) : cleared;
}

/** Undefined if the operation fails. `to` matters only to `rename`. */
export function effectOf(world: World, step: Pick<Step, "op" | "text">, at: string, to = at): Outcome | undefined {
  const [{ op }, text = ""] = [step, textWrittenBy(step)];
  const changed = (after: World | undefined): Outcome | undefined => after && done(after);
  switch (op) {
    case "write_file":
      return changed(written(world, at, text, { create: true, open: true }));
    case "append_file":
      return changed(written(world, at, `${world.entries.get(at) ?? ""}${text}`, { create: true, open: true }));
    case "create_new":
      return changed(written(world, at, text, { create: true }));
    case "write_existing":
      return changed(written(world, at, text, { open: true }));
    case "mkdir":
      return changed(isFree(world, at) ? withEntry(world, at, FOLDER) : undefined);
    case "remove":
    case "remove_dir":
      return changed(removed(world, at, op === "remove_dir"));
    case "remove_tree":
      return changed(world.entries.has(at) ? withoutEntry(world, at) : undefined);
    case "rename":
      return changed(renamed(world, at, to));
    default: {
      const answer = look(world, op, at);
      return answer && { answer, world };
    }
  }
}
