/** Every operation, in four groups, at each place in a path where a link can stand. */
import {
  APPEND,
  MAKE_A_FOLDER,
  MOVE,
  READ_A_FILE,
  READ_A_FOLDER,
  REMOVE_A_FILE,
  REMOVE_A_FOLDER,
  REPLACE,
  WRITE,
} from "../../catalog/file-groups.ts";
import type { Operation } from "./operations.ts";
import type { Step } from "./trial.ts";

export const GROUPS = ["read", "write", "remove", "rename"] as const;
export type Group = (typeof GROUPS)[number];

/** Steps written as `operation path [destination]`. */
export function steps(...written: string[]): Step[] {
  return written.map((text) => {
    const [op, path = "", to] = text.split(" ");
    return { op: op as Operation, path, ...(to === undefined ? {} : { to }) };
  });
}

/** Each operation on each of `paths`, which are written as for `steps`. */
export function each(operations: Operation[], ...paths: string[]): Step[] {
  return operations.flatMap((op) => steps(...paths.map((path) => `${op} ${path}`)));
}

const OVERWRITE: Operation[] = [...APPEND, "write_existing", ...REPLACE];
const CREATE: Operation[] = [...WRITE, "create_new", ...MAKE_A_FOLDER];

function reads(file: string, folder: string): Step[] {
  return [...each([...READ_A_FILE, "entry_kind"], file), ...each(READ_A_FOLDER, folder)];
}

/** Below `folder`, which holds the file `f` and the empty folder `e`. The root holds the file `x`. */
export function stepsBelow(folder: string): Record<Group, Step[]> {
  const [file, empty] = [`${folder}/f`, `${folder}/e`];
  return {
    read: [...reads(file, empty), ...each(["read_file", "path_exists"], `${folder}/missing`)],
    write: [
      ...each(OVERWRITE, file),
      ...CREATE.map((op, index) => ({ op, path: `${folder}/new${index}` })),
      ...each(MAKE_A_FOLDER, `${folder}/new/deeper`),
    ],
    remove: [...each(REMOVE_A_FILE, file), ...each(REMOVE_A_FOLDER, empty)],
    rename: each(MOVE, `${empty} ${folder}/new`, `${file} taken`, `x ${folder}/given`),
  };
}

/** On two links, meant to lead to a file and to an empty folder. The root holds the file `x`. */
export function stepsOn(file: string, folder: string): Record<Group, Step[]> {
  return {
    read: reads(file, folder),
    write: [...each([...OVERWRITE, "create_new"], file), ...each(MAKE_A_FOLDER, folder)],
    remove: [...each(REMOVE_A_FOLDER, folder), ...each(REMOVE_A_FILE, folder, file)],
    rename: each(MOVE, `${folder} moved`, `x ${file}`),
  };
}
