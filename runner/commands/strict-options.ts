/** Commander keeps the last of two values, and takes any word for one. Here, what a user typed is never dropped. */
import type { Command } from "commander";
import { CannotRun } from "../../harness/errors.ts";

/** Ends the description of an option that collects its values. */
export const REPEATABLE = "(repeatable)";

export function dropNothing(program: Command): void {
  // Shared, because an option may stand both before and after a command.
  const given = new Map<string, string>();
  for (const command of [program, ...program.commands]) {
    for (const option of command.options.filter(({ required }) => required)) {
      const flag = `--${option.name()}`;
      command.on(`option:${option.name()}`, (value: string) => {
        if (value.trim() === "") throw new CannotRun(`${flag} is empty`);
        if (value.startsWith("--")) throw new CannotRun(`${flag} needs a value, and ${value} looks like an option`);
        const earlier = given.get(flag) ?? value;
        if (earlier !== value) throw new CannotRun(`${flag} is given twice, with different values: it takes one`);
        if (!option.description.endsWith(REPEATABLE)) given.set(flag, value);
      });
    }
  }
  program.hook("preSubcommand", handDown).hook("preAction", (_, command) => {
    if (command.args.includes("")) throw new CannotRun("an argument is empty");
  });
}

/** An option before a command counts as that command's own. */
function handDown(program: Command, command: Command): void {
  for (const option of program.options) {
    const key = option.attributeName();
    if (program.getOptionValueSource(key) !== "cli") continue;
    const value = program.getOptionValue(key);
    const own = command.options.find(({ long }) => long === option.long);
    if (!own) throw new CannotRun(`\`${command.name()}\` does not take ${option.long}`);
    if (own.argChoices && !own.argChoices.includes(value)) {
      throw new CannotRun(
        `\`${command.name()}\` does not take ${option.long} ${value}: choose from ${own.argChoices.join(", ")}`,
      );
    }
    command.setOptionValue(key, value);
  }
}
