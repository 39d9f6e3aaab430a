/** Histories of what a phase offers. They have few scripts, sets and contexts, so that each is met again. */
import type { Arbitrary } from "fast-check";
import type { Resource } from "../../../adapter/names.ts";
import type { Fc } from "../../search.ts";
import { type History, phaseOf, type RunStep, SET_NAMES, SINK_EVENTS, type Step, type Trouble } from "./schema.ts";
import { FAMILIES } from "./statements.ts";

const SCRIPTS = 4;
const MOST_STEPS = 20;

/** Limits up to these stop a script somewhere on its way. */
const TIGHT_LIMITS: [Resource, number][] = [
  ["Fuel", 300],
  ["Fuel", 1500],
  ["HostCalls", 4],
  ["OutputCalls", 3],
  ["OutputBytes", 60],
  ["InputCalls", 1],
  ["StringAllocations", 12],
  ["CollectionElements", 3],
  ["HeapBytes", 20_000],
  ["ImportCount", 1],
];

/** Choices are made evenly, and shrink towards the first. */
function among<const T>(fc: Fc, ...values: T[]): Arbitrary<T> {
  return fc.noBias(fc.constantFrom(...values));
}

function weighted<T>(fc: Fc, ...choices: [weight: number, arbitrary: Arbitrary<T>][]): Arbitrary<T> {
  const entries = choices.filter(([weight]) => weight > 0).map(([weight, arbitrary]) => ({ weight, arbitrary }));
  return fc.oneof({ withCrossShrink: true }, ...entries);
}

function anyScript(fc: Fc): Arbitrary<string[]> {
  const from = (family: keyof typeof FAMILIES): Arbitrary<string> => among(fc, ...Object.keys(FAMILIES[family]));
  const some = (statement: Arbitrary<string>): Arbitrary<string[]> =>
    fc.array(statement, { maxLength: 7, size: "max" });
  const outward = weighted(fc, [6, from("effects")], [1, from("imports")]);
  const inward = weighted(fc, [10, from("changes")], [4, from("declarations")], [1, from("whole")]);
  const mixed = weighted(fc, [2, outward], [3, inward], [3, from("actions")], [1, from("imports")]);
  const ending = weighted<string[]>(fc, [1, fc.constant([])], [1, from("endings").map((name) => [name])]);
  return fc.tuple(fc.oneof(some(outward), some(inward), some(mixed)), ending).map((parts) => parts.flat());
}

function anyTrouble(fc: Fc, phase: number): Arbitrary<Trouble | undefined> {
  const offered = <T extends string>(...kinds: T[]): Arbitrary<T> =>
    among(fc, ...kinds.filter((kind) => phaseOf(kind) <= phase));
  const inCall = offered("host-error", "cancel", "cancel", "expire", "panic");
  const plain = offered(
    "missing-module",
    "invalid-module",
    "failing-module",
    "no-arguments",
    "foreign-script",
    "cancelled-token",
  );
  const limit = fc.tuple(among(fc, ...TIGHT_LIMITS), fc.noBias(fc.nat(100))).map(([[resource, most], share]) => ({
    kind: "limit" as const,
    resource,
    amount: Math.round((most * share) / 100),
  }));
  const sinkError = among(fc, ...SINK_EVENTS, "Terminal").map((event) => ({ kind: "sink-error" as const, event }));
  return weighted<Trouble | undefined>(
    fc,
    [14, fc.constant(undefined)],
    [2, fc.record({ kind: plain })],
    [phase >= 3 ? 4 : 1, fc.record({ kind: inCall, at: among(fc, 1, 1, 2, 2, 3, 4, 5) })],
    [phase >= 3 ? 3 : 0, limit],
    [phase >= 6 ? 3 : 0, sinkError],
    [phase >= 6 ? 1 : 0, fc.constant({ kind: "short-acks" })],
  );
}

/** One step, or a run and then the same again under another set or trouble, which is when a cache would answer. */
function anySteps(fc: Fc, phase: number): Arbitrary<Step[]> {
  const offered = <T extends string | undefined>(...words: T[]): Arbitrary<T> =>
    among(fc, ...words.filter((word) => phaseOf(word) <= phase));
  const context = among(fc, "a", "a", "a", "a", "a", "b", "b", "c", "d", "d");
  const reused = Array<undefined>(7).fill(undefined);
  const set = among(fc, "full", "full", "twin", "twin", "reader", ...SET_NAMES);
  const trouble = anyTrouble(fc, phase);
  const run: Arbitrary<RunStep> = fc.record({
    do: offered("run", "run", "poll-through", "start", "start"),
    context,
    script: fc.noBias(fc.nat(SCRIPTS - 1)),
    set,
    link: offered(...reused, "full", "twin", "printer", "none", "unlinked", "unlinked", "unlinked", "unlinked"),
    controlled: among(fc, undefined, true),
    pends: phase >= 4 ? among(fc, undefined, undefined, true) : fc.constant(undefined),
    trouble,
  });
  const onContext = offered(
    "clear",
    "clear",
    "replace",
    "poll",
    "poll",
    "poll",
    "poll",
    "pause",
    "resume",
    "drop",
    "finish",
  );
  const onAll = offered("change-builders", "set-variables", "compile-invalid", "cancel", "cancel", "expire");
  const changes = fc.oneof(fc.constant({}), fc.record({ set }), fc.record({ set, trouble }));
  const twice = fc.tuple(run, changes).map(([first, changed]) => [first, { ...first, ...changed }]);
  const once = (step: Arbitrary<Step>): Arbitrary<Step[]> => step.map((only) => [only]);
  return weighted<Step[]>(
    fc,
    [8, once(run)],
    [6, twice],
    [phase >= 4 ? 7 : 1, once(fc.record({ do: onContext, context }))],
    [2, once(fc.record({ do: onAll }))],
  );
}

/** Most begin by declaring every global in one context, so that the scripts have something to change. */
export function anyHistory(fc: Fc, phase: History["phase"]): Arbitrary<History> {
  const declaring: Step = { do: "run", context: "a", script: SCRIPTS, set: "full" };
  return fc
    .noBias(
      fc.tuple(
        fc.array(anySteps(fc, phase), { maxLength: MOST_STEPS, size: "max" }),
        fc.array(anyScript(fc), { minLength: SCRIPTS, maxLength: SCRIPTS }),
        among(fc, false, true, true, true),
      ),
    )
    .map(([steps, scripts, declares]) =>
      declares
        ? { phase, scripts: [...scripts, ["declare-all"]], steps: [declaring, ...steps.flat()] }
        : { phase, scripts, steps: steps.flat() },
    );
}
