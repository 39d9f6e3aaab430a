/** Finds what a command has by hand and lacks in a case, once it has failed to run a script there. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { capture } from "./capture.ts";
import type { CliContext } from "./driver.ts";
import { SCRIPT_FILE } from "./invocation.ts";
import { cliOf, givenCommand, launchOf, releaseOf, startUpVariables } from "./launcher.ts";

/** Undefined if it fails by hand as well. The script that it is given only prints. */
export async function obstacleOf({ target, scratch, timeoutMs }: CliContext): Promise<string | undefined> {
  const elsewhere = scratch();
  const script = join(elsewhere, SCRIPT_FILE);
  writeFileSync(script, "print(1)\n");
  const { words, variables } = await launchOf(target);
  const inCases = { ...startUpVariables(target), ...variables, ...cliOf(target).env };
  const works = async (cwd: string, added: string[]): Promise<boolean> => {
    const env = { ...Object.fromEntries(added.map((name) => [name, target.callerEnv[name] ?? ""])), ...inCases };
    const run = await capture([...words, script], { cwd, env, stdin: "ignore", timeoutMs, maxOutputBytes: 2 ** 20 });
    return run.code === 0 && run.stdout.trim() === "1";
  };
  // Then it is not the command's start that fails.
  if (await works(elsewhere, [])) return undefined;
  let needed = Object.keys(target.callerEnv).filter((name) => !(name in inCases));
  if (!(await works(elsewhere, needed))) {
    const { folder } = await givenCommand(target, releaseOf(target));
    if (!(await works(folder, needed))) return undefined;
    return `It does run in ${folder}, so it looks for something in its working folder, and cases run in scratch folders. Name that by its absolute path, or name a built program.`;
  }
  for (let size = Math.ceil(needed.length / 2); size > 0; size = Math.floor(size / 2)) {
    for (let start = 0; start < needed.length; ) {
      const fewer = [...needed.slice(0, start), ...needed.slice(start + size)];
      if (await works(elsewhere, fewer)) needed = fewer;
      else start += size;
    }
  }
  return `It does run with your variable ${needed.join(" and ")}, which cases do not get. Set it under cli.env in a target file, or begin the command with NAME=value.`;
}
