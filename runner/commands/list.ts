import { oneLine } from "../../reports/text.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import type { RunOptions } from "../options.ts";

export function phasesText(phases: number[]): string {
  return phases.length > 0 ? `phase ${phases.join(", ")}` : "";
}

export async function list(
  selectors: string[],
  { reporter, ...options }: RunOptions & { reporter: string },
): Promise<void> {
  const print = <T>(items: T[], line: (item: T) => string): void =>
    console.log(reporter === "json" ? JSON.stringify(items, null, 2) : items.map(line).join("\n"));
  const only = [...selectors, ...(options.only ?? [])];
  if (only.length === 0 && !options.surface && !options.cases && !options.engine) {
    print(REQUIREMENTS, ({ id, phases, title }) => `${id.padEnd(9)}  ${phasesText(phases).padEnd(10)}  ${title}`);
    if (process.stderr.isTTY) console.error("\n`list ID` shows a requirement's cases, and `explain ID` its clauses.");
    return;
  }
  const { checkMatched, inspect } = await import("./inspect.ts");
  const cases = await inspect({ ...options, only });
  checkMatched(cases, only);
  print(cases, ({ id, surface, clauses }) => oneLine(`${id}  ${surface}  ${clauses.join(" ")}`, 2000));
}
