import type { Spec } from "../../adapter/names.ts";
import type { Surface } from "../../harness/case.ts";

/** One replacement in a file, named relative to impl/. `find` must occur exactly once; in a new file it is empty. */
export type Edit = [file: string, find: string, replace: string];

/** A small named change to a scratch copy of the reference. */
export interface Patch {
  /** Lower-case words joined by hyphens; unique. */
  name: string;
  edits: Edit[];
  /** Where the change shows. Default: judged from the files that it edits. */
  surface?: Surface;
  /** The later revision, if the engine is to follow that. */
  spec?: Spec;
  /** Legal variants of one topic take rival readings, so no engine has two of them. */
  topic?: string;
}

/** A mistake that the suite must catch: each listed clause must have a failing case. */
export interface Fault extends Patch {
  requirements: string[];
  clauses: string[];
  /** The cases that must catch it. Default: any that cites the clause. */
  cases?: string[];
}

/** The new text of each file that the patch changes. Throws if the patch no longer applies. */
export function patched({ name, edits }: Patch, originals: Map<string, string>): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [file, find, replace] of edits) {
    const text = texts.get(file) ?? originals.get(file) ?? "";
    const parts = text === find ? ["", ""] : text.split(find);
    if (parts.length !== 2) throw new Error(`${name}: impl/${file} has ${parts.length - 1} of ${JSON.stringify(find)}`);
    texts.set(file, parts.join(replace));
  }
  return texts;
}
