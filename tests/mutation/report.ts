/** The survivors, then the score. */
import type { Fate } from "./hunt.ts";
import type { Mutant } from "./mutants.ts";

const brief = (code: string): string => code.replace(/\s+/g, " ").slice(0, 110);
const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

function describe({ key, file, line, original, replacement }: Mutant, { survived, untried }: Fate): string {
  const effort = survived.length + untried === 0 ? "unreached" : `${survived.length}/${survived.length + untried}`;
  return `${key} ${file}:${line} [${effort}] ${brief(original)}  →  ${brief(replacement)}`;
}

export function report(sample: Mutant[], fates: Record<string, Fate>, total: number): string {
  const tried = sample.filter(({ key }) => fates[key]).sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  const survivors = tried.filter(({ key }) => !fates[key]?.killer);
  const killed = tried.length - survivors.length;
  return [
    "Survivors, with the batches of cases tried / those that reach it:",
    ...survivors.map((mutant) => describe(mutant, fates[mutant.key] as Fate)),
    `\nKilled: ${share(killed, tried.length)}, drawn from ${total} mutants`,
  ].join("\n");
}
