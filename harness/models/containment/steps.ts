/** Every operation, in four groups, at each place in a path where a link can stand. */
import type { Operation, Step } from "./trial.ts";

export const GROUPS = ["read", "write", "remove", "rename"] as const;
export type Group = (typeof GROUPS)[number];

/** Steps written as `operation path [destination]`. */
export function steps(...written: string[]): Step[] {
  return written.map((text) => {
    const [op, path = "", to] = text.split(" ");
    return { op: op as Operation, path, ...(to === undefined ? {} : { to }) };
  });
}

function each(operations: string, path: string): string[] {
  return operations.split(" ").map((op) => `${op} ${path}`);
}

/** Below `folder`, which holds the file `f` and the empty folder `e`. The root holds the file `x`. */
export function stepsBelow(folder: string): Record<Group, Step[]> {
  const [file, empty] = [`${folder}/f`, `${folder}/e`];
  return {
    read: steps(
      ...each("read_file read_lines path_exists is_file file_size entry_kind", file),
      ...each("list_dir is_dir", empty),
      ...each("read_file path_exists", `${folder}/missing`),
    ),
    write: steps(
      ...each("append_file write_existing write_file", file),
      ...["write_file", "append_file", "create_new", "mkdir"].map((op, index) => `${op} ${folder}/new${index}`),
      `mkdir ${folder}/new/deeper`,
    ),
    remove: steps(`remove ${file}`, `remove_dir ${empty}`),
    rename: steps(`rename ${empty} ${folder}/new`, `rename ${file} taken`, `rename x ${folder}/given`),
  };
}

/** On two links, meant to lead to a file and to an empty folder. The root holds the file `x`. */
export function stepsOn(file: string, folder: string): Record<Group, Step[]> {
  return {
    read: steps(
      ...each("read_file read_lines path_exists is_file file_size entry_kind", file),
      ...each("list_dir is_dir", folder),
    ),
    write: steps(...each("append_file write_existing write_file create_new", file), `mkdir ${folder}`),
    remove: steps(`remove_dir ${folder}`, `remove ${folder}`, `remove ${file}`),
    rename: steps(`rename ${folder} moved`, `rename x ${file}`),
  };
}
