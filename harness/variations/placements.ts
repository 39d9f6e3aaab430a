/** Moves a row's script, or each effect in it, to a place where it must do the same. */
import type { Resource } from "../../adapter/names.ts";
import { FILE_BUILTINS } from "../catalog/files.ts";
import { SITES } from "../catalog/sites.ts";
import { completed, runtimeError } from "../rows/outcomes.ts";
import type { Expectation, Run } from "../rows/schema.ts";
import { block, lines } from "../rows/script.ts";
import type { ChangeName } from "./names.ts";
import { AT_LINK, meters, type Shape, type Variable } from "./shape.ts";

const MODULE = "@varied/main.tsg";
const EFFECTS = ["env", "now", "input", "exit", ...FILE_BUILTINS.map(({ name }) => name)];

/** What any added code spends. */
const CODE: Resource[] = ["Fuel", "HeapBytes", ...AT_LINK];
export const STRINGS: Resource[] = ["SingleStringBytes", "StringAllocations", "StringBytes"];
export const HOST_TRAFFIC: Resource[] = ["HostCalls", "HostRequestBytes", "HostResponseBytes", "HostCallBytes"];

/** The script with the text of its strings and comments blanked, and all else in place. */
function codeOf(script: string): string {
  return script.replace(/"(?:[^"\\\n]|\\.)*"|#.*/g, (text) => " ".repeat(text.length));
}

interface EffectCall {
  name: string;
  start: number;
  end: number;
}

/** The outermost calls that reach the host. `print` counts only in a script that has no other. */
export function effectsIn(script: string, { register = [] }: Variable): EffectCall[] {
  const code = codeOf(script);
  const callsOf = (names: string[]): EffectCall[] => {
    const found: EffectCall[] = [];
    for (const { 1: name = "", index: start } of code.matchAll(/\b(\w+)\(/g)) {
      if (!names.includes(name) || start < (found.at(-1)?.end ?? 0)) continue;
      let end = start + name.length + 1;
      for (let depth = 1; depth > 0 && end < code.length; end++)
        depth += Number(code[end] === "(") - Number(code[end] === ")");
      found.push({ name, start, end });
    }
    return found;
  };
  const effects = callsOf([...EFFECTS, ...register.map(({ name }) => name)]);
  return effects.length > 0 ? effects : callsOf(["print"]);
}

interface Placement {
  move(script: string, row: Variable): string;
  isSound(shape: Shape): boolean;
}

/** One more scope or frame would show in scripts that define functions, leave loops, read lines or nest very deep. */
function isMovable(script: string): boolean {
  const code = codeOf(script);
  const nesting = code.match(/[-+*/%[({]|\b(not|and|or|end|elif)\b/g)?.length ?? 0;
  return (
    nesting < 200 &&
    !/\b(fn|import|return|break|continue|act)\b/.test(code) &&
    !/\bf"|"line"|[\r\u2028\u2029\ufeff]/.test(script)
  );
}

/** Whether the row would notice added code. Against a baseline that gets the same code, its fuel cancels out. */
function notices(shape: Shape, spends: Resource[]): boolean {
  const { row, scripts, expectations, metered } = shape;
  const cancels =
    scripts.length === 2 && row.resource === "Fuel" && !row.limits && !expectations.some(({ usage }) => usage);
  return meters(cancels ? { ...shape, metered: metered.slice(1) } : shape, [...CODE, ...spends]);
}

/** Wraps the whole script. */
function around(move: (script: string) => string, spends: Resource[] = []): Placement {
  return { move, isSound: (shape) => shape.scripts.every(isMovable) && !notices(shape, spends) };
}

/** Rewrites each effect. `rewrite` is also given the rest of the call's line, with `_` for the call. */
function atEachEffect(rewrite: (call: string, line: string) => string, spends: Resource[] = []): Placement {
  const move = (script: string, row: Variable): string =>
    effectsIn(script, row).reduceRight((text, { start, end }) => {
      const line = `${script.slice(script.lastIndexOf("\n", start) + 1, start)}_${script.slice(end).split("\n", 1)}`;
      return text.slice(0, start) + rewrite(script.slice(start, end), line.trim()) + text.slice(end);
    }, script);
  const isSound = (shape: Shape): boolean =>
    !meters(shape, [...CODE, ...spends]) &&
    shape.scripts.every(isMovable) &&
    move(shape.row.script, shape.row) !== shape.row.script;
  return { move, isSound };
}

/** An f-string turns a result into text, which only a dropped or printed result does not show. */
function formatted(call: string, line: string): string {
  const fits = (line === "_" || line === "print(_)") && /^[\w "(),./@-]+$/.test(call);
  return fits ? `f"{${call}}"` : call;
}

/** What a script did and spent stands, although it fails in the end. */
const THEN_FAILS: Placement = {
  move: (script) => lines(script, "1 / 0"),
  isSound: (shape) =>
    shape.orders.length === 0 &&
    !notices(shape, STRINGS) &&
    [shape.row.expect ?? {}]
      .flat()
      .every(({ outcome = completed }: Expectation) => [outcome].flat().every(({ kind }) => kind === "Completed")),
};

/** Innermost first. */
export const PLACEMENTS = {
  "in-a-tail-call": atEachEffect((call) => `(fn() return ${call} end)()`),
  "in-a-callback": atEachEffect((call) => `map([1], fn(act) ${call} end)[0]`, ["CollectionElements"]),
  "in-an-f-string": atEachEffect(formatted, STRINGS),
  "then-fails": THEN_FAILS,
  "in-a-function": around(SITES.function as (script: string) => string),
  "in-a-closure": around((script) => lines(block("fn act()", block("return fn()", script)), "act()()")),
  "in-a-loop": around(SITES.while as (script: string) => string),
  "in-a-handler": around((script) => lines("try", "  1 / 0", block("catch act", script)), STRINGS),
} satisfies Partial<Record<ChangeName, Placement>>;

/** The row must have no dealings of its own with linking, whose calls and reads this adds. */
export function fitsInModule(shape: Shape): boolean {
  const { row, scripts, expectations, imports } = shape;
  const aboutLinking = /resolver\.|source\./.test(JSON.stringify([row.inject, expectations]));
  return !(
    imports ||
    aboutLinking ||
    row.linkGrant ||
    row.baseline?.grant ||
    row.boundsReads ||
    row.token?.startsWith("cancelled") ||
    isLate(row) ||
    meters(shape, [...CODE, ...STRINGS, ...HOST_TRAFFIC]) ||
    expectations.some(({ readsWithin }) => readsWithin !== undefined) ||
    scripts.some((script) => script === "" || /\{cwd\}|"line"/.test(script))
  );
}

/** Its deadline may have passed before it starts, and then the step that comes first reports that. */
export function isLate({ deadline, before }: Variable): boolean {
  return deadline !== undefined && (Number(deadline) === 0 || before !== undefined);
}

/** `run` with its script where the row's changes put it. */
export function placed(row: Variable, run: Run): Run {
  let { script } = run;
  for (const [name, { move }] of Object.entries(PLACEMENTS)) {
    if (row.vary?.includes(name as ChangeName)) script = move(script, row);
  }
  if (!row.vary?.includes("in-a-module")) return { ...run, script };
  const grant = { ...run.grant, modules: { ...run.grant?.modules, [MODULE]: script } };
  return { ...run, script: `import "${MODULE}"`, grant };
}

/** A move shifts lines and adds frames, a module is resolved first, and an unlinked start has other phases. */
export function adapted({ vary = [] }: Variable, expect: Expectation | Expectation[]): Expectation | Expectation[] {
  if (vary.length === 0) return expect;
  return [expect].flat().map(({ ...expectation }) => {
    const { outcome, calls, failure } = expectation;
    if (outcome && vary.some((name) => name.startsWith("in-"))) {
      expectation.outcome = [outcome].flat().map(({ line, frames, ...pattern }) => pattern);
    }
    if (vary.includes("then-fails")) {
      const patterns = [expectation.outcome ?? completed].flat();
      expectation.outcome = patterns.map((pattern) =>
        pattern.kind === "Completed" ? runtimeError("zero_division") : pattern,
      );
    }
    if (calls && vary.includes("in-a-module")) expectation.calls = [`resolver.resolve ${MODULE}`, ...calls];
    if (failure?.phase && vary.includes("unlinked")) {
      expectation.failure = { ...failure, phase: [...failure.phase, "Compile", "Link"] };
    }
    return expectation;
  });
}
