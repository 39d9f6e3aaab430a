/** The file builtins by what they do, so that a table which lists a group takes in a new builtin by itself. */
import { FILE_BUILTINS, type FileBuiltin, type FileBuiltinName, writesText } from "./files.ts";

export function builtinsThat(fits: (builtin: FileBuiltin) => unknown): FileBuiltinName[] {
  return FILE_BUILTINS.filter(fits).map(({ name }) => name);
}

export const READ_A_FILE = builtinsThat(({ effect, on }) => !effect && on === "file");
export const READ_A_FOLDER = builtinsThat(({ effect, on }) => !effect && on === "folder");
export const WRITE = builtinsThat(writesText);
export const REPLACE = builtinsThat(({ effect }) => effect === "replaces");
export const APPEND = builtinsThat(({ effect }) => effect === "appends");
export const MAKE_A_FOLDER = builtinsThat(({ effect }) => effect === "makes a folder");
export const REMOVE_A_FILE = builtinsThat(({ effect, on }) => effect === "removes" && on === "file");
export const REMOVE_A_FOLDER = builtinsThat(({ effect, on }) => effect === "removes" && on !== "file");
export const MOVE = builtinsThat(({ effect }) => effect === "moves");
