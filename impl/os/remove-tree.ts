/** Removes a folder and all below it. Each folder is entered by its descriptor, so a link swapped in leads nowhere. */
import { closeSync, fstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import type { CapabilityCallContext } from "../capabilities/traits.ts";
import { pathOf, pinEntry, refusal } from "./descriptors.ts";
import { type Resolved, required } from "./walk.ts";

/** Each level holds a descriptor and a frame of the host's stack. */
const MAX_DEPTH = 512;

function removeEntry(context: CapabilityCallContext, path: Buffer, depth: number): void {
  context.checkControl();
  if (depth > MAX_DEPTH) throw refusal("too_deep");
  const descriptor = pinEntry(path);
  if (descriptor === undefined) return;
  try {
    const isFolder = fstatSync(descriptor).isDirectory();
    // As bytes, since a name need not be UTF-8.
    const folder = Buffer.from(`${pathOf(descriptor)}/`);
    const names = isFolder ? readdirSync(folder, "buffer") : [];
    for (const name of names) removeEntry(context, Buffer.concat([folder, name]), depth + 1);
    (isFolder ? rmdirSync : unlinkSync)(path);
  } finally {
    closeSync(descriptor);
  }
}

export function removeTree(context: CapabilityCallContext, found: Resolved): void {
  const { stats } = required(found);
  if (found.path.endsWith("/.")) throw refusal("invalid_path");
  if (!stats.isDirectory() && !stats.isSymbolicLink()) throw refusal("not_a_directory");
  removeEntry(context, Buffer.from(found.path), 0);
}
