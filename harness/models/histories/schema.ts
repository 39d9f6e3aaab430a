/** A history as plain data: what a host does with its engines, sets, contexts and scripts, step by step. */
import * as z from "zod";
import { RESOURCES } from "../../../adapter/names.ts";
import { Header } from "../../header.ts";
import { STATEMENTS } from "./statements.ts";

export const SET_NAMES = ["full", "twin", "clone", "reader", "printer", "mute", "empty", "none"] as const;
export const SINK_EVENTS = ["ExecutionStarted", "CapabilityDecision", "HostCallFinished", "Terminal"] as const;

const SetName = z.enum(SET_NAMES);
const ContextName = z.enum(["a", "b", "c", "d"]).describe("`d` belongs to a second engine.");

const Trouble = z.union([
  z.strictObject({
    kind: z.enum(["host-error", "cancel", "expire", "panic"]),
    at: z.int().positive().describe("In which of the run's calls to the host."),
  }),
  z.strictObject({ kind: z.enum(["missing-module", "invalid-module", "failing-module"]) }),
  z.strictObject({ kind: z.enum(["no-arguments", "foreign-script", "cancelled-token", "short-acks"]) }),
  z.strictObject({ kind: z.literal("limit"), resource: z.enum(RESOURCES), amount: z.int().nonnegative() }),
  z.strictObject({ kind: z.literal("sink-error"), event: z.enum(SINK_EVENTS) }),
]);

const RunStep = z.strictObject({
  do: z.enum(["run", "poll-through", "start"]).describe("`start` leaves the execution live."),
  context: ContextName,
  script: z.int().nonnegative().describe("An index into `scripts`."),
  set: SetName,
  link: z
    .enum([...SET_NAMES, "unlinked"])
    .optional()
    .describe("Link again, with this set. Default: reuse the last link, or else link with the run's set."),
  controlled: z.boolean().optional().describe("It has the current token, and a deadline of its own."),
  pends: z.boolean().optional().describe("Cooperative adapters answer with tickets."),
  trouble: Trouble.optional(),
});

const Step = z.union([
  RunStep,
  z.strictObject({
    do: z.enum(["clear", "replace", "poll", "pause", "resume", "drop", "finish"]),
    context: ContextName,
  }),
  z.strictObject({ do: z.enum(["cancel", "expire", "change-builders", "set-variables", "compile-invalid"]) }),
]);

const HistoryFields = z.strictObject({
  phase: z.literal([2, 3, 4, 6]).describe("From 3 the engines have a manual clock, and at 6 an audit sink."),
  scripts: z.array(z.array(z.enum(Object.keys(STATEMENTS)))),
  steps: z.array(Step),
});

export type History = z.infer<typeof HistoryFields>;
export type Step = z.infer<typeof Step>;
export type RunStep = z.infer<typeof RunStep>;
export type Trouble = z.infer<typeof Trouble>;
export type SetName = z.infer<typeof SetName>;
export type ContextName = z.infer<typeof ContextName>;

/** The phase that brings each move, way of linking and trouble that Phase 2 lacks. */
const PHASES: Record<string, number> = {
  ...Object.fromEntries(["cancel", "expire", "panic", "limit", "cancelled-token"].map((word) => [word, 3])),
  ...Object.fromEntries(
    ["poll-through", "start", "unlinked", "poll", "pause", "resume", "drop", "finish"].map((word) => [word, 4]),
  ),
  "short-acks": 6,
  "sink-error": 6,
};

export function phaseOf(word: string | undefined): number {
  return PHASES[word ?? ""] ?? 2;
}

export const HistoryRow = HistoryFields.extend(Header.shape).superRefine(({ phase, scripts, steps }, check) => {
  for (const [index, step] of steps.entries()) {
    const refuse = (message: string): void => check.addIssue({ code: "custom", path: ["steps", index], message });
    const words = "script" in step ? [step.do, step.link, step.trouble?.kind] : [step.do];
    const early = words.find((word) => phaseOf(word) > phase);
    if (early) refuse(`${early} needs phase ${phaseOf(early)}`);
    if ("script" in step && step.script >= scripts.length) refuse(`there is no script ${step.script}`);
  }
});

export function showStep(step: Step): string {
  if (!("script" in step)) return "context" in step ? `${step.do} ${step.context}` : step.do;
  const { script, context, set, link, controlled, pends, trouble } = step;
  return [
    `${step.do} script ${script} in ${context} with the set ${set}`,
    link && (link === "unlinked" ? link : `linked again with ${link}`),
    controlled && "with a token and a deadline",
    pends && "by ticket",
    trouble && Object.values(trouble).join(" "),
  ]
    .filter(Boolean)
    .join(", ");
}
