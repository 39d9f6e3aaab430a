/** The survivors, then the score. */
import type { Fate } from "./hunt.ts";
import type { Mutant } from "./mutants.ts";

const brief = (code: string): string => code.replace(/\s+/g, " ").slice(0, 110);
const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

/** A message, a description, or an error's detail such as `arity_too_large`. */
const WORDING = /^["`](.*\w \S.*|.*\P{ASCII}.*|[a-z]+(_[a-z]+)+)["`]$/su;
/** The wording in the mutated files that a specification does fix, with the names that only look like wording. */
const FIXED =
  /実行期限|キャンセル|上限を超えました|内部エラー: |コマンドライン引数|import (に)?失敗|行目|resolver_contract|secure_resolution|permission_denied"|(agent|client)_id"|per_subject"|"[a-z]+_(file|lines|dir|exists|size)"/;

function isFreeWording({ original }: Mutant): boolean {
  return WORDING.test(original) && !FIXED.test(original);
}

function describe({ key, file, line, original, replacement }: Mutant, { survived, untried }: Fate): string {
  const effort = survived.length + untried === 0 ? "unreached" : `${survived.length}/${survived.length + untried}`;
  return `${key} ${file}:${line} [${effort}] ${brief(original)}  →  ${brief(replacement)}`;
}

export function report(sample: Mutant[], fates: Record<string, Fate>, total: number): string {
  const tried = sample.filter(({ key }) => fates[key]).sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  const counted = tried.filter((mutant) => !isFreeWording(mutant));
  const survivors = (among: Mutant[]): Mutant[] => among.filter(({ key }) => !fates[key]?.killer);
  const score = (among: Mutant[]): string => share(among.length - survivors(among).length, among.length);
  return [
    "Survivors, with the batches of cases tried / those that reach it:",
    ...survivors(counted).map((mutant) => describe(mutant, fates[mutant.key] as Fate)),
    `\nKilled: ${score(tried)}, drawn from ${total} mutants`,
    `Leaving out wording that no specification fixes: ${score(counted)}`,
  ].join("\n");
}
