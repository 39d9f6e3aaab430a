import { split } from "shlex";
import type { LazyCommand } from "../../adapter/target/command.ts";
import { CannotRun } from "../errors.ts";
import { rememberAssignments } from "./secrets.ts";

const built = new WeakMap<object, Promise<string[]>>();

/** The words of a command. A function is called once, however often it is asked for. */
export async function commandWords(command: LazyCommand): Promise<string[]> {
  if (typeof command === "function") {
    const words = built.get(command) ?? command().then(commandWords);
    built.set(command, words);
    return words;
  }
  try {
    const words = typeof command === "string" ? split(command) : command;
    rememberAssignments(words);
    return words;
  } catch (error) {
    throw new CannotRun(
      `cannot split the command that begins ${JSON.stringify(String(command).split(/[\s=]/, 1)[0])}: ${(error as Error).message}`,
    );
  }
}
