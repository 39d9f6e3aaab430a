/** One replacement in a file under impl/. `find` must occur exactly once. */
export type Edit = [file: string, find: string, replace: string];

/** A small named change to a scratch copy of the reference. */
export interface Patch {
  /** Lower-case words joined by hyphens; unique. */
  name: string;
  edits: Edit[];
}

/** A mistake that the suite must catch: each listed clause must have a failing case. */
export interface Fault extends Patch {
  requirements: string[];
  clauses: string[];
  /** Where the fault shows. Default: the surfaces of the clauses' cases. */
  surface?: "embedding" | "cli" | "acl";
}
