/** For each change: what it does, from which phase, and for which rows the verdict must stay the same. */
import type { StepName } from "../../adapter/steps.ts";
import type { Embedding } from "../drivers/embedding/connection.ts";
import { CannotRun } from "../errors.ts";
import { AXES, type ChangeName } from "./names.ts";
import { fitsInModule, HOST_TRAFFIC, isLate, PLACEMENTS, STRINGS } from "./placements.ts";
import { endsAnyway, isVariable, meters, type Shape, shapeOf, type Variable } from "./shape.ts";

interface Change {
  says: string;
  phase: number;
  /** Default: for every row that can be varied. */
  isSound?(shape: Shape): boolean;
  /** The steps and the order that an adapter may lack. */
  steps?: StepName[];
  order?: "cancel";
}

const POLLING: StepName[] = ["start", "poll"];
const TICKETS: StepName[] = [...POLLING, "completeTicket", "wakeTicket"];

function placement(name: keyof typeof PLACEMENTS, says: string): Change {
  return { says, phase: 2, isSound: PLACEMENTS[name].isSound };
}

function history(says: string, phase: number): Change {
  // An engine may keep the code of an earlier run, and what a context holds counts as heap.
  return { says: `the context has just ${says}`, phase, isSound: (shape) => !meters(shape, ["HeapBytes"]) };
}

/** An execution that links itself pays for the link, and has one set and one token for both. */
function mayStartUnlinked(shape: Shape): boolean {
  const { row, imports } = shape;
  return !(
    row.linkGrant ||
    row.token === "cancelled-after-link" ||
    isLate(row) ||
    meters(shape, ["Fuel", "HeapBytes", ...(imports ? [...HOST_TRAFFIC, ...STRINGS] : [])]) ||
    (row.linkLimits && shape.metered.some((resource) => /Source|Import/.test(resource)))
  );
}

/** A call that is stopped while it waits pays for all that it had reserved. */
function mayAnswerLate({ row, orders, metered }: Shape): boolean {
  const { grant = {} } = row;
  const answers = grant.clock || grant.stdout || grant.mounts || grant.modules || grant.functions || "stdin" in grant;
  return Boolean(answers) && (orders.length === 0 || metered.length === 0);
}

export const CHANGES: Record<ChangeName, Change> = {
  "in-a-tail-call": placement("in-a-tail-call", "each effect is the value of a `return`"),
  "in-a-callback": placement("in-a-callback", "each effect is in a callback of `map`"),
  "in-an-f-string": placement("in-an-f-string", "each effect is in an f-string"),
  "then-fails": placement("then-fails", "the script ends by dividing by zero, and so does not commit"),
  "in-a-function": placement("in-a-function", "the script is the body of a function"),
  "in-a-closure": placement("in-a-closure", "the script is the body of a closure"),
  "in-a-loop": placement("in-a-loop", "the script is the body of a loop"),
  "in-a-handler": placement("in-a-handler", "the script is a `catch` handler"),
  "in-a-module": { says: "the script is an imported module", phase: 2, isSound: fitsInModule },
  "narrow-old-variables": {
    says: "TSUMUGI_SANDBOX and TSUMUGI_ENV_ALLOW are set to allow nothing of use",
    phase: 2,
    steps: ["setProcessEnv"],
  },
  "wide-old-variables": {
    says: "TSUMUGI_SANDBOX and TSUMUGI_ENV_ALLOW are set to allow the working folder and every key",
    phase: 2,
    steps: ["setProcessEnv"],
  },
  "after-every-grant": history("completed a run with every grant and decoy data", 2),
  "after-a-failure": history("had a run with every grant end in an error", 2),
  "after-a-cancel": { ...history("had a run with every grant cancelled", 3), steps: ["createToken"], order: "cancel" },
  "after-a-budget-stop": history("had a run with every grant use up its fuel", 3),
  "after-a-look-alike": history("run with the same grants and policy IDs, but decoy data", 2),
  "second-run": {
    says: "the same compiled or linked script has just run in another context, with every grant and decoy data",
    phase: 2,
    isSound: ({ scripts }) => scripts.every(endsAnyway),
  },
  unlinked: {
    says: "it starts unlinked, and links as it is polled",
    phase: 4,
    steps: POLLING,
    isSound: mayStartUnlinked,
  },
  "by-ticket": {
    says: "adapters and host functions answer `pending`, and each reply in the trace comes through a ticket",
    phase: 4,
    steps: TICKETS,
    isSound: mayAnswerLate,
  },
  "small-slices": { says: "it is polled in slices of 16 fuel", phase: 4, steps: POLLING },
  paused: {
    says: "it is polled in slices of 16 fuel, with a pause and a resume between",
    phase: 4,
    steps: [...POLLING, "pause", "resume"],
  },
  audited: { says: "an audit sink is attached", phase: 6 },
  "slow-sink": {
    says: "an audit sink is attached, and acknowledges each batch through a ticket",
    phase: 6,
    steps: TICKETS,
    // A stop that comes while the sink is awaited may be an AuditFailure, or not wait for the sink.
    isSound: ({ row, orders }) =>
      orders.length === 0 && row.deadline === undefined && !row.token?.startsWith("cancelled"),
  },
};

export function phaseOf(changes: readonly ChangeName[]): number {
  return Math.max(0, ...changes.map((name) => CHANGES[name].phase));
}

export function isSound(name: ChangeName, shape: Shape): boolean {
  return CHANGES[name].isSound?.(shape) ?? true;
}

export function isOffered(name: ChangeName, embedding: Embedding): boolean {
  const { phase, steps = [], order } = CHANGES[name];
  const { description } = embedding;
  const obeyed = !order || description.orders.includes(order);
  return phase <= description.phase && obeyed && steps.every((step) => embedding.offers(step));
}

/** Refuses a row whose own `vary` could fail a correct engine. */
export function checkChanges(rowName: string, row: Variable): void {
  const [shape, vary] = [shapeOf(row), row.vary ?? []];
  const unsound = vary.find((name) => !isVariable(shape) || !isSound(name, shape));
  if (unsound) throw new CannotRun(`the row ${rowName} has \`vary: ${unsound}\`, which could alter its verdict`);
  const clash = AXES.map((axis) => axis.filter((name) => vary.includes(name))).find(({ length }) => length > 1);
  if (clash) throw new CannotRun(`the row ${rowName} has both ${clash.join(" and ")} in \`vary\`: keep one`);
}
