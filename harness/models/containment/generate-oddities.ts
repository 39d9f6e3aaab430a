/** Random trees that also hold special files and names that are not UTF-8, and on a command also import from them. */
import type { Arbitrary } from "fast-check";
import type { Fc } from "../../search.ts";
import { arbitraryTrial } from "./generate.ts";
import { BUILTINS, moduleSaying } from "./operations.ts";
import type { Policy, Trial } from "./trial.ts";

/**
 * A module that says what its file held, and then fails. A failed input is rolled back, so each later import of it
 * must run it again. It is one line, because a REPL's replies are.
 */
function failingModule(text: string): string {
  return `${moduleSaying(text).trimEnd()} + no_such_name`;
}

function importing(trial: Trial, policy: Policy): Trial {
  const files = Object.entries(trial.tree).map(([path, entry]) => [
    path,
    typeof entry === "string" ? failingModule(entry) : entry,
  ]);
  const tree = Object.fromEntries(files);
  // Under legacy a module is named as any file is.
  if (policy === "any") return { ...trial, tree };
  const steps = trial.steps.map((step) => (step.op === "import" ? { ...step, path: `@lib/${step.path}` } : step));
  return { ...trial, tree, steps, importRoots: { lib: "root" } };
}

export function arbitraryOddities(fc: Fc, policy: Policy, { imports }: { imports: boolean }): Arbitrary<Trial> {
  if (!imports) return arbitraryTrial(fc, policy, BUILTINS, { oddities: true });
  const operations = [...BUILTINS, ...Array<"import">(5).fill("import")];
  return arbitraryTrial(fc, policy, operations, { oddities: true }).map((trial) => importing(trial, policy));
}
