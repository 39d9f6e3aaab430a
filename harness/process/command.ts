import { basename } from "node:path";
import type { LazyCommand } from "../../adapter/target/command.ts";
import { CannotRun } from "../errors.ts";
import { rememberAssignments } from "./secrets.ts";
import { splitWords } from "./words.ts";

const built = new WeakMap<object, Promise<string[]>>();

const ASSIGNMENT = /^(\w+)=(.*)$/s;

function wordsOfText(command: string): string[] {
  const unquoted = command.replace(/'[^']*'|"(\\.|[^"\\])*"/g, "''");
  const [, operator] = /(?:^|\s)(&&|\|\|?|;|\d?>>?|<)(?=\s)/.exec(unquoted) ?? [];
  if (operator) throw new Error(`no shell runs it, so \`${operator}\` would be an argument. Put it in a script`);
  const words = splitWords(command);
  return ASSIGNMENT.test(words[0] ?? "") ? ["env", ...words] : words;
}

/** Parts a leading `env NAME=value` from the command that it starts. */
export function splitAtProgram(words: string[]): [prefix: string[], command: string[]] {
  const start = words.findIndex((word, index) => index > 0 && !ASSIGNMENT.test(word));
  const isPrefixed = basename(words[0] ?? "") === "env" && start > 0 && !words[start]?.startsWith("-");
  return isPrefixed ? [words.slice(0, start), words.slice(start)] : [[], words];
}

export function assignedBy(prefix: string[]): Record<string, string> {
  return Object.fromEntries(prefix.slice(1).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
}

/** The words of a command. A function is called once, however often it is asked for. */
export async function commandWords(command: LazyCommand): Promise<string[]> {
  if (typeof command === "function") {
    const words = built.get(command) ?? command().then(commandWords);
    built.set(command, words);
    return words;
  }
  try {
    const words = typeof command === "string" ? wordsOfText(command) : command;
    rememberAssignments(words);
    return words;
  } catch (error) {
    throw new CannotRun(
      `cannot split the command that begins ${JSON.stringify(String(command).split(/[\s=]/, 1)[0])}: ${(error as Error).message}`,
    );
  }
}
