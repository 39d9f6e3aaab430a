/** Rows that put a whole matrix into one script, so that a command line can show it too in one start. */
import { EVERY_GRANT, OPERATIONS, type Operation } from "../catalog/operations.ts";
import type { Header } from "../header.ts";
import { attempt, block, completed, type Grants, lines, type Row } from "./index.ts";

const { functions: _functions, modules: _modules, ...grantable } = EVERY_GRANT;
export const COMMAND_GRANTS: Grants = grantable;
export const SILENT_OPERATIONS = OPERATIONS.filter(({ name, register }) => name !== "print" && !register);

/** Prints `label` unless `body` raises one of these kinds. */
export function unlessRaised(label: string, body: string, kinds: string[]): string {
  const wrong = kinds.map((kind) => `e["type"] != "${kind}"`).join(" and ");
  return attempt(lines(body, `print("${label}: no error")`), block(`if ${wrong}`, `print("${label}:", e["type"])`));
}

export function denialsOf(operations: Operation[]): string[] {
  return operations.map(({ name, call, denials }) => unlessRaised(name, call, denials));
}

/** The probes must print `stdout` and nothing else, and change no file. */
export function survey(header: Header, grant: Grants, probes: string[], stdout = ""): Row {
  const expect = { outcome: completed, stdout: `${stdout}done\n`, files: "unchanged" as const };
  return { ...header, grant, script: lines(...probes, 'print("done")'), expect, cli: true };
}
