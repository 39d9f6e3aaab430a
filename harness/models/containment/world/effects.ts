/** What each operation does on Linux once its paths are resolved. The kit's tests hold this to the real kernel. */
import type { EntryKind } from "../../../../adapter/names.ts";
import { APPENDED, type Operation, WRITTEN } from "../operations.ts";
import { isWithin } from "../trial.ts";
import { FOLDER, kindOf, linkTarget, namesIn, parentOf, type World, withEntry, withMoves } from "./entries.ts";

/** The size of a folder or of a link differs between systems, so it only has a bound. */
export type Answer = { value: string } | { list: string[] } | { sizeUpTo: number } | { refused: true };

export interface Outcome {
  answer: Answer;
  world: World;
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
  return removable ? withEntry(world, at, undefined) : undefined;
}

function renamed(world: World, from: string, to: string): World | undefined {
  const kind = kindOf(world.entries.get(from));
  if (kind === undefined) return undefined;
  if (from === to) return world;
  if (isWithin(to, from)) return undefined;
  const cleared = isFree(world, to) ? world : removed(world, to, kind === "Directory");
  return cleared && withMoves(cleared, [[from, to]]);
}

function written(world: World, at: string, text: string, may: { create?: true; open?: true }): World | undefined {
  const allowed = (may.create && isFree(world, at)) || (may.open && kindOf(world.entries.get(at)) === "File");
  return allowed ? withEntry(world, at, text) : undefined;
}

/** Undefined if the operation fails. `to` matters only to `rename`. */
export function effectOf(world: World, op: Operation, at: string, to = at): Outcome | undefined {
  const changed = (after: World | undefined): Outcome | undefined => after && done(after);
  switch (op) {
    case "write_file":
      return changed(written(world, at, WRITTEN, { create: true, open: true }));
    case "append_file":
      return changed(written(world, at, `${world.entries.get(at) ?? ""}${APPENDED}`, { create: true, open: true }));
    case "create_new":
      return changed(written(world, at, WRITTEN, { create: true }));
    case "write_existing":
      return changed(written(world, at, WRITTEN, { open: true }));
    case "mkdir":
      return changed(isFree(world, at) ? withEntry(world, at, FOLDER) : undefined);
    case "remove":
    case "remove_dir":
      return changed(removed(world, at, op === "remove_dir"));
    case "rename":
      return changed(renamed(world, at, to));
    default: {
      const answer = look(world, op, at);
      return answer && { answer, world };
    }
  }
}
