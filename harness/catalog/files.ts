/** The file builtins of CAP 8.4. Every table of them, on any surface, is made from this one. */
import type { FsOperation } from "../../adapter/names.ts";
import type { Tree } from "../../fakes/tree.ts";

interface Facts {
  needs: readonly FsOperation[];
  /** Its call on the DirectoryHandle, as a trace shows it but for the paths. */
  request: string;
  /** What must be at its path for it to succeed. */
  on: "file" | "folder" | "empty folder" | "nothing";
  /** Default: true, which it also gives when it has changed something. */
  gives?: "text" | "lines" | "names" | "size";
  effect?: "replaces" | "appends" | "makes a folder" | "removes" | "moves";
}

const UPSERT = ["Write", "Create"] as const;

const FACTS = {
  read_file: { needs: ["Read"], request: "dir.openFile ReadExisting", on: "file", gives: "text" },
  read_lines: { needs: ["Read"], request: "dir.openFile ReadExisting", on: "file", gives: "lines" },
  write_file: { needs: UPSERT, request: "dir.openFile Upsert Truncate", on: "file", effect: "replaces" },
  append_file: { needs: UPSERT, request: "dir.openFile Upsert Append", on: "file", effect: "appends" },
  mkdir: { needs: ["Create"], request: "dir.createDir", on: "nothing", effect: "makes a folder" },
  remove: { needs: ["Delete"], request: "dir.remove FileOrSymlink", on: "file", effect: "removes" },
  remove_dir: { needs: ["Delete"], request: "dir.remove EmptyDirectory", on: "empty folder", effect: "removes" },
  rename: { needs: ["Create", "Delete"], request: "dir.rename", on: "file", effect: "moves" },
  list_dir: { needs: ["Metadata", "List"], request: "dir.list", on: "folder", gives: "names" },
  path_exists: { needs: ["Metadata"], request: "dir.metadata", on: "file" },
  is_file: { needs: ["Metadata"], request: "dir.metadata", on: "file" },
  is_dir: { needs: ["Metadata"], request: "dir.metadata", on: "folder" },
  file_size: { needs: ["Metadata"], request: "dir.metadata", on: "file", gives: "size" },
} as const satisfies Record<string, Facts>;

export type FileBuiltinName = keyof typeof FACTS;

export interface FileBuiltin extends Facts {
  name: FileBuiltinName;
}

export const FILE_BUILTIN_NAMES = Object.keys(FACTS) as FileBuiltinName[];
export const FILE_BUILTINS: FileBuiltin[] = FILE_BUILTIN_NAMES.map((name) => ({ name, ...FACTS[name] }));

export function fileBuiltin(name: FileBuiltinName): FileBuiltin {
  return { name, ...FACTS[name] };
}

/** Whether its second argument is text to write. */
export function writesText({ effect }: FileBuiltin): boolean {
  return effect === "replaces" || effect === "appends";
}

/** The names and texts with which to try a builtin. */
export interface Sample {
  path: string;
  /** What a file at `path` holds, and the one entry of a folder there. */
  text: string;
  entry: string;
  written: string;
  movedTo: string;
}

export interface Example {
  /** Those after the path. */
  moreArguments: string[];
  before: Tree;
  /** The paths that change. Null: it is gone. */
  changes: Record<string, Tree[string] | null>;
  result: string | string[];
}

/** One use of a builtin that succeeds. */
export function exampleOf(builtin: FileBuiltin, { path, text, entry, written, movedTo }: Sample): Example {
  const { on, gives, effect } = builtin;
  const folder = { dir: true } as const;
  const before = { file: { [path]: text }, folder: { [`${path}/${entry}`]: text }, "empty folder": { [path]: folder } };
  const changes = {
    replaces: { [path]: written },
    appends: { [path]: text + written },
    "makes a folder": { [path]: folder },
    removes: { [path]: null },
    moves: { [path]: null, [movedTo]: text },
  };
  const results = { text, lines: [text], names: [entry], size: String(Buffer.byteLength(text)) };
  return {
    moreArguments: writesText(builtin) ? [written] : effect === "moves" ? [movedTo] : [],
    before: on === "nothing" ? {} : before[on],
    changes: effect ? changes[effect] : {},
    result: gives ? results[gives] : "true",
  };
}
