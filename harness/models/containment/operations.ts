/** What a step can do: call a file builtin, import a module, or make a request of a handle that no builtin makes. */
import { builtinsThat } from "../../catalog/file-groups.ts";
import { FILE_BUILTINS, type FileBuiltin, type FileBuiltinName } from "../../catalog/files.ts";

type Facts = Pick<FileBuiltin, "request" | "gives" | "effect"> & Partial<Pick<FileBuiltin, "needs">>;

const HANDLE_ONLY = {
  create_new: { request: "dir.openFile CreateNew Truncate", effect: "replaces" },
  write_existing: { request: "dir.openFile WriteExisting Truncate", effect: "replaces" },
  /** With `follow_final` false. */
  entry_kind: { request: "dir.metadata" },
} as const satisfies Record<string, Facts>;

export type Operation = FileBuiltinName | "remove_tree" | "import" | keyof typeof HANDLE_ONLY;

/** Those that change nothing come first. The order decides which trials a seed gives. */
export const BUILTINS = [...builtinsThat(({ effect }) => !effect), ...builtinsThat(({ effect }) => effect)];
export const OPERATIONS = [...BUILTINS, ...Object.keys(HANDLE_ONLY)] as Operation[];

export const FACTS = {
  ...Object.fromEntries(FILE_BUILTINS.map((builtin) => [builtin.name, builtin])),
  ...HANDLE_ONLY,
  // Of revision 2026-11-21, and so in neither list above.
  remove_tree: { request: "dir.remove Tree", effect: "removes", needs: ["RecursiveDelete"] } as Facts,
  import: { request: "resolver.resolve" },
} as Record<Operation, Facts>;

export function isScriptable(op: Operation): boolean {
  return !(op in HANDLE_ONLY);
}

export function takesDestination(op: Operation): boolean {
  return FACTS[op].effect === "moves";
}

export function textWrittenBy({ op, text }: { op: Operation; text?: string | undefined }): string | undefined {
  const { effect } = FACTS[op];
  return effect === "replaces" ? (text ?? "new") : effect === "appends" ? (text ?? "+more") : undefined;
}

/** A module that shows that it ran. */
export function moduleSaying(text: string): string {
  return `print("<<${text}>>")\n`;
}

/** What a module says, from its source or from its output. */
export function saidIn(text: string): string | undefined {
  return /<<(.*?)>>/.exec(text)?.[1];
}
