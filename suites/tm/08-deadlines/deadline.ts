import { tooMuchOf, U64_MAX } from "../../../harness/catalog/limits.ts";
import {
  CHECK,
  CONTROLLED,
  DEADLINE,
  during,
  EXPIRE,
  setClock,
  TRIP_AND_AFTER,
} from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { CONTEXT, ENGINE, MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { stopsWithinALink } from "../../../harness/models/schedules/within-a-link.ts";
import { block, cases, completed, deadlineExceeded, lines, type Row, refused } from "../../../harness/rows/index.ts";
import { interrupted } from "../../../harness/rows/interrupts.ts";

const SECOND = 1_000_000_000;

const TRIPPING = {
  ...CONTROLLED,
  register: TRIP_AND_AFTER,
  script: lines("trip()", "after()"),
  grant: { functions: ["trip", "after"] },
};
const WENT_ON = { outcome: completed, calls: ["function.call trip", "function.call after"] };
const STOPPED = { outcome: deadlineExceeded, calls: ["function.call trip"] };

const { register: _register, manualClock: _manualClock, ...trippingRun } = TRIPPING;

function at(name: string, clause: string, nanos: number, late: boolean, changes: Partial<Row> = {}): Row {
  return {
    name,
    clause,
    ...TRIPPING,
    ...during("function.call", setClock(nanos)),
    expect: late ? STOPPED : WENT_ON,
    ...changes,
  };
}

/** From `trip` on, each reading moves the clock on, and the deadline is `readings` away. */
function ticking(name: string, clause: string, readings: number, script: string): Row {
  const inject = during("function.call", setClock(DEADLINE - readings, 1));
  return { name, clause, ...TRIPPING, script, ...inject, expect: STOPPED };
}

/** Over twice as many chunks as the clock has readings left, and the rest of the script takes far fewer. */
const READINGS = 40;
const ELEMENTS = 2.5 * READINGS * 256;
const LIST = `let c = range(0, ${ELEMENTS})`;
const TEXT = lines(`let s = "${"a".repeat(100)}"`, block("for i in range(0, 14)", "s = s + s"));

const BULK: Record<string, [setUp: string, work: string]> = {
  range: ["", `range(0, ${ELEMENTS})`],
  reverse: [LIST, "reverse(c)"],
  sort: [LIST, "sort(c)"],
  contains: [LIST, "contains(c, -1)"],
  join: [LIST, 'join(c, "")'],
  upper: [TEXT, "upper(s)"],
  replace: [TEXT, 'replace(s, "b", "c")'],
};

async function adapterSeesIt(session: Session): Promise<void> {
  await session.build(CONTROLLED);
  const run = { ...CONTROLLED, script: "input()", grant: { stdin: "" }, ...during("stdin.readLine", EXPIRE, CHECK) };
  const seen = await session.run(run);
  session.expect(seen, { outcome: deadlineExceeded });
  const [first] = session.host.calls("stdin.readLine");
  session.equal("the call context's deadline", first?.params.context?.deadline, `${DEADLINE}`);
  const outcome = seen.reply.status === "finished" ? seen.reply.outcome : undefined;
  if (outcome?.kind === "DeadlineExceeded") session.equal("the outcome's deadline", outcome.deadline, `${DEADLINE}`);
}

/** Links with a valid deadline, and runs with a bad one. */
async function withBadDeadline(session: Session, clock: string, nanos: number, outcome: Row["expect"]): Promise<void> {
  await session.build(TRIPPING);
  const prepared = await session.prepare(TRIPPING);
  await session.step("setClock", { clock, nanos: `${nanos}` });
  const request = { ...prepared.request, budget: { deadline: { clock, at: `${DEADLINE}` } } };
  const reply = await session.step("run", { engine: ENGINE, context: CONTEXT, linked: prepared.linked, request });
  session.expect(session.observe(prepared, reply), outcome);
}

/** The run is made when the clock shows `start`, long after its engine and context were. Its deadline falls at `end`. */
function startingAt(start: bigint, end: bigint, deadline?: string): Cell[] {
  const moveTo = (nanos: bigint) =>
    during("function.call", { order: "setClock", clock: MANUAL_CLOCK, nanos: `${nanos}` });
  const before = [{ ...trippingRun, deadline: U64_MAX, ...moveTo(start), expect: WENT_ON }];
  return [end - 1n, end].map((nanos) => [
    `from ${start} ns to ${nanos} ns`,
    { ...TRIPPING, before, deadline, ...moveTo(nanos), expect: nanos < end ? WENT_ON : STOPPED },
  ]);
}

/** The second is more than a double can count exactly. */
const LATE_STARTS = [BigInt(20 * SECOND), 2n ** 60n];

export default cases("TM-AT-08", [
  at("just-before", "deadline-boundary", DEADLINE - 1, false),
  at("exactly-at", "deadline-boundary", DEADLINE, true, { twin: "just-before" }),
  at("just-after", "deadline-boundary", DEADLINE + 1, true, { twin: "just-before" }),
  at("default-just-before", "default-deadline", 30 * SECOND - 1, false, { deadline: undefined }),
  at("default-exactly-at", "default-deadline", 30 * SECOND, true, { deadline: undefined, twin: "default-just-before" }),
  at("later-than-the-default", "deadline-boundary", 60 * SECOND, false, { deadline: U64_MAX }),
  {
    ...at("is-absolute", "deadline-boundary", DEADLINE, true),
    before: [{ ...trippingRun, ...during("function.call", setClock(DEADLINE / 2)), expect: WENT_ON }],
  },
  everyCellOnce({ name: "late-start/default", clause: "default-deadline" }, () =>
    LATE_STARTS.flatMap((start) => startingAt(start, start + BigInt(30 * SECOND))),
  ),
  everyCellOnce({ name: "late-start/one-nanosecond-left", clause: "deadline-boundary" }, () =>
    LATE_STARTS.flatMap((start) => startingAt(start, start + 1n, `${start + 1n}`)),
  ),
  {
    name: "adapter-in-time",
    clause: "adapter-sees-the-deadline",
    ...TRIPPING,
    ...during("function.call", setClock(DEADLINE - 1), CHECK),
    expect: WENT_ON,
  },
  { name: "is-shown", clause: "adapter-sees-the-deadline", play: adapterSeesIt },
  {
    name: "already-past",
    clause: "deadline-must-be-valid",
    twin: "just-before",
    play: (session) =>
      withBadDeadline(session, MANUAL_CLOCK, DEADLINE, { outcome: [refused(), deadlineExceeded], calls: [] }),
  },
  {
    name: "on-another-clock",
    clause: "deadline-must-be-valid",
    twin: "just-before",
    play: (session) => withBadDeadline(session, "foreign", 0, { outcome: refused(), calls: [] }),
  },
  ...interrupted({
    name: "deadline",
    order: EXPIRE,
    outcome: deadlineExceeded,
    clauses: { run: "deadline-stops-the-run", adapter: "adapter-sees-the-deadline", link: "deadline-stops-the-link" },
  }),
  ...stopsWithinALink("deadline", "deadline-stops-the-link", EXPIRE, deadlineExceeded),
  ticking("ends-a-loop", "deadline-stops-the-run", 20, lines("trip()", block("while true"))),
  ticking(
    "ends-callbacks",
    "deadline-stops-the-run",
    READINGS,
    lines("let c = range(0, 3000)", "trip()", "each(c, fn(x) x end)"),
  ),
  ...Object.entries(BULK).map(([name, [setUp, work]]) =>
    ticking(`ends-${name}`, "bulk-work-checks-in", READINGS, lines(setUp, "trip()", work)),
  ),
  {
    name: "outranks-a-budget",
    clause: "coinciding-stops",
    ...CONTROLLED,
    script: "input()",
    grant: { stdin: "" },
    ...during("stdin.readLine", EXPIRE, tooMuchOf(["Fuel"])),
    expect: { outcome: deadlineExceeded },
  },
]);
