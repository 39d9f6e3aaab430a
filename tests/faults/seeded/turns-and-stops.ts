/** Faults in the order of several executions, in where a stop is looked for, and in what two engines share. */
import { after, before, fault, without } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const SCHEDULER = "execution/scheduler.ts";
const OPEN_CALL = "capabilities/open-call.ts";
const ENGINE = "engine.ts";

const STEP_CHECK = "this.#control.check();\n    this.began = true;";
const PAUSE = 'this.#state = "paused";\n    this.#scheduler.stepAside(this);';
const HAS_TURN = "    this.#turns.add(execution);\n    return first(this.#turns) === execution;";
const NEXT = "this.#active.delete(execution) ? first(this.#queued) : undefined";

const stepChecks = (checks: string): Edit => [OPEN_CALL, STEP_CHECK, `${checks}\n    this.began = true;`];

/** The last takes the place of the one that leaves. */
const swapRemove = (set: string): string => `{
  const all = [...${set}];
  const at = all.indexOf(execution);
  if (at > 0) { all[at] = all.at(-1) as Scheduled; all.pop(); ${set}.clear(); for (const each of all) ${set}.add(each); }
}`;

/** The queue is sorted by `key`, which each execution is given when it starts. */
const admittedBy = (key: string): Edit[] => [
  before(EXECUTION, "    this.#scheduler.enter(this);", `    (this as any).key = ${key};`),
  [
    SCHEDULER,
    NEXT,
    "this.#active.delete(execution) ? [...this.#queued].sort((a: any, b: any) => Number(a.key - b.key))[0] : undefined",
  ],
];

/** Each execution takes this part from the engine that was built last. */
const ofTheLatestEngine = (part: string): Edit[] => [
  before(ENGINE, "  }\n\n  /** The builtins and the registered", "    (Execution as any).latest = this.#parts;"),
  before(
    EXECUTION,
    "    const { executionId, capabilities = CapabilitySet.empty() } = request;",
    `    engine = { ...engine, ${part}: (Execution as any).latest.${part} };`,
  ),
];

export default [
  fault("chunks-follow-one-check", "cancel-stops-the-link", stepChecks("if (!this.began) this.#control.check();")),
  fault(
    "chunks-look-only-at-the-token",
    "deadline-stops-the-link",
    stepChecks("if (this.began) this.#control.checkCancelled();\n    else this.#control.check();"),
  ),
  fault(
    "known-module-is-read-past-a-stop",
    "cancel-stops-the-link",
    [
      "link/read-module.ts",
      "const chunk = yield* open.call.step(",
      "(open.call as any).unchecked = !onChunk;\n    const chunk = yield* open.call.step(",
    ],
    stepChecks("if (!(this as any).unchecked) this.#control.check();"),
  ),
  fault(
    "next-import-is-resolved-after-a-cancel",
    "cancel-stops-the-link",
    stepChecks("if (this.began || !this.#terms.unmetered) this.#control.check();"),
    [
      "capabilities/dispatcher.ts",
      "this.#control.check();\n    this.#ledger.phase = phase;",
      "if (!call.unmetered) this.#control.check();\n    this.#ledger.phase = phase;",
    ],
  ),
  fault("cancel-is-not-checked-at-a-yield", "cancel-from-any-state", [
    EXECUTION,
    "this.#announce(reason);\n      this.#checkStops();",
    "this.#announce(reason);\n      this.#checkAudit();",
  ]),
  fault(
    "slice-ends-before-the-total-is-tried",
    "total-outranks-the-slice",
    without("budgets/fuel.ts", "    this.#ledger.require(account, amount);\n"),
    before(
      "budgets/fuel.ts",
      "    this.#ledger.book(account, amount, reason);",
      "    this.#ledger.require(account, amount);",
    ),
  ),
  fault("only-the-first-in-line-leaves-it-to-pause", "turns-are-fair", [
    EXECUTION,
    PAUSE,
    'this.#state = "paused";\n    if (this.#scheduler.isAdmitted(this) && this.#scheduler.hasTurn(this)) this.#scheduler.stepAside(this);',
  ]),
  fault(
    "resumed-execution-has-its-old-place",
    "turns-are-fair",
    [EXECUTION, PAUSE, 'this.#state = "paused";\n    this.#scheduler.passOver(this);'],
    before(
      SCHEDULER,
      "  /** Goes to the back of the line. */",
      "  passOver(execution: Scheduled): void { if (first(this.#turns) === execution) this.stepAside(execution); }",
    ),
    [
      SCHEDULER,
      HAS_TURN,
      "    this.#turns.add(execution);\n    return [...this.#turns].find((each) => !each.paused) === execution;",
    ],
  ),
  fault(
    "answered-call-goes-by-its-last-turn",
    "turns-are-fair",
    after(
      EXECUTION,
      "        this.#pendingCall = signal;",
      "        (this as any).since = (this.#scheduler as any).ticks ?? 0;",
    ),
    before(
      SCHEDULER,
      "    this.stepAside(execution);\n    this.#turns.add(execution);",
      "    (execution as any).ran = (this as any).ticks = ((this as any).ticks ?? 0) + 1;",
    ),
    before(
      SCHEDULER,
      HAS_TURN,
      `    const { since } = execution as any;
    if (since !== undefined && !this.#turns.has(execution)) {
      const later = [...this.#turns].filter((each: any) => each.ran > since);
      this.#turns.add(execution);
      for (const each of later) { this.#turns.delete(each); this.#turns.add(each); }
    }
    (execution as any).since = undefined;`,
    ),
  ),
  fault(
    "queued-execution-waits-for-its-turn-meanwhile",
    "turns-are-fair",
    [SCHEDULER, "this.#queued.add(execution);", "{ this.#queued.add(execution); this.#turns.add(execution); }"],
    [
      SCHEDULER,
      HAS_TURN,
      "    this.#turns.add(execution);\n    return [...this.#turns].find((each) => this.#active.has(each)) === execution;",
    ],
    [
      EXECUTION,
      'else if (reason !== "SchedulerPreempted")',
      'else if (reason !== "SchedulerPreempted" && reason !== "AdmissionQueued")',
    ],
  ),
  fault(
    "last-in-line-fills-a-gap",
    "turns-are-fair",
    before(SCHEDULER, "    this.#turns.delete(execution);", swapRemove("this.#turns")),
  ),
  fault(
    "last-in-the-queue-fills-a-gap",
    "admission-is-fifo",
    before(SCHEDULER, "    this.#queued.delete(execution);", swapRemove("this.#queued")),
  ),
  fault("lowest-id-is-admitted-first", "admission-is-fifo", ...admittedBy("executionId")),
  fault("earliest-deadline-is-admitted-first", "admission-is-fifo", ...admittedBy("meters.control.deadline")),
  fault(
    "yield-flushes-only-fuel",
    "audit-records-yields",
    [
      "audit/trail.ts",
      "    this.flushCharges();\n    this.#pausedFor = reason;",
      "    this.#append(this.#charges.flush(true));\n    this.#pausedFor = reason;",
    ],
    [
      "audit/charges.ts",
      "flush(): BudgetCharged[] {",
      'flush(onlyFuel = false): BudgetCharged[] {\n    const kept = onlyFuel ? this.#merged.filter(({ resource }) => resource !== "Fuel") : [];\n    for (const each of kept) this.#merged.splice(this.#merged.indexOf(each), 1);',
    ],
    before("audit/charges.ts", "    return [...events, ...this.#heapChange()];", "    this.#merged.push(...kept);"),
  ),
  fault("run-inside-a-run-is-let-through", "live-execution-holds-its-context", [
    ENGINE,
    "    const execution = new Execution(this.#parts, program, context, request);",
    "    const execution = new Execution({ ...this.#parts, scheduler: new Scheduler(defaultAdmission()) }, program, context, request);",
  ]),
  fault("engines-share-the-latest-scheduler", "engines-keep-their-own-limits", ...ofTheLatestEngine("scheduler")),
  fault("engines-share-the-latest-clock", "engines-keep-their-own-clock", ...ofTheLatestEngine("clock")),
  fault("engines-share-the-latest-sink", "history-spoils-no-audit-stream", ...ofTheLatestEngine("audit")),
  fault("audited-peak-is-the-live-heap", "audit-charges-add-up", [
    "audit/charges.ts",
    "peakAfter: accounts.HeapBytes.peak",
    "peakAfter: BigInt(heap.live)",
  ]),
  fault("resumed-tells-the-usage-of-the-new-slice", "audit-records-yields", [
    "audit/trail.ts",
    '"Resumed", reason, pollIndex, usage: this.#meters.ledger.usage()',
    '"Resumed", reason, pollIndex, usage: { ...this.#meters.ledger.usage(), committed: { ...this.#meters.ledger.usage().committed, Fuel: 0n } }',
  ]),
] satisfies Fault[];
