/** What the containment faults and variants share. */
import type { Edit, Fault } from "../../patch.ts";

export const [WALK, DIRECTORY, FILES] = ["os/walk.ts", "os/directory.ts", "builtins/files.ts"];

/** Makes all of `node:fs` available as `fs`. */
export function withFs(file: string): Edit {
  return [file, ' from "node:fs";', ' from "node:fs";\nimport fs from "node:fs";'];
}

/** Gives what a walk found the path as the caller wrote it, below the root's own: `found.byName`. */
export const BY_NAME: Edit = [
  WALK,
  "use(walk.resolve(path, finalLink))",
  'use({ ...walk.resolve(path, finalLink), byName: [root.realPath, ...path].join("/") })',
];

export const DENY_ALL = 'if (policy === "DenyAll") throw refusal("symlink_refused");';
export const KEEP_FINAL = 'if (finalLink === "keep") return false;';
export const REFUSE_FINAL = 'if (policy === "OperateOnFinalEntry") throw refusal("symlink_refused");';
export const REFUSE_ABOVE = 'if (this.#trail.pop() === undefined) throw refusal("symlink_refused");';
export const REFUSE_ABSOLUTE =
  'if (rootNames.some((name, index) => name !== names[index])) throw refusal("symlink_refused");';
export const FOLLOW = "remaining.unshift(...this.#target(here));";
export const ENTER = "this.#trail.push(entry.descriptor);";

export function onCli(seeded: Fault): Fault {
  return { ...seeded, name: `${seeded.name}-on-cli`, surface: "cli" };
}
