/** What only the operating system can stop, and what must never need it to. */
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Order } from "../../../adapter/orders.ts";
import type { Death, Verdict } from "../../../harness/case.ts";
import { CONTROLLED, during, EXPIRE, TRIP_AND_AFTER } from "../../../harness/catalog/stops.ts";
import { underMemoryCap } from "../../../harness/drivers/embedding/memory-cap.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { EngineDied } from "../../../harness/errors.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cases,
  completed,
  type Grants,
  internalFailure,
  lines,
  type Run,
  runtimeError,
  type Scenario,
} from "../../../harness/rows/index.ts";
import { showOutcome } from "../../../harness/rows/outcomes.ts";
import { LARGEST } from "../06-memory/reservations.ts";

const MIB = 2 ** 20;
const FATAL = "the script has called trip()";
/** Long beside the few steps that come before the call that blocks. */
const BLOCKED_AFTER_MS = 1500;

/** Passes a death of the expected sort, but only once the script has got as far as `trip`. */
function expecting(hows: Death["how"][], expected: string): (death: Death) => Verdict {
  return (death) => {
    const reached = death.note?.includes(FATAL);
    if (reached && hows.includes(death.how) && death.code !== 0) return { status: "pass" };
    const actual = `${death.how === "exit" ? `exit ${death.signal ?? death.code}` : "no answer"}${reached ? "" : " before trip()"}`;
    return { status: "fail", findings: [{ check: "process", expected, actual }], evidence: {} };
  };
}

/** Runs a script whose `trip` is the point of no return, and leaves word of that for `expecting`. */
async function runFatally(session: Session, run: Run): Promise<Observation> {
  const prepared = await session.prepare({ ...run, grant: { functions: ["trip", "after"] } });
  session.context.heartbeat();
  session.host.beforeCall = () => session.context.heartbeat(FATAL);
  try {
    return await session.execute(prepared);
  } catch (error) {
    // Over the wire this process outlives the engine's, so the heartbeat's note is never read.
    const reached = session.host.calls("function.call").length > 0;
    throw error instanceof EngineDied && reached
      ? new EngineDied(error.message, { ...error.death, note: FATAL })
      : error;
  }
}

function fatalCallback(name: string, clause: string, how: Death["how"], expected: string, orders: Order[]): Scenario {
  return {
    name,
    clause,
    backends: "none",
    isolation: { timeoutMs: how === "timeout" ? BLOCKED_AFTER_MS : undefined, judgeDeath: expecting([how], expected) },
    async play(session) {
      session.context.heartbeat();
      // An abort belongs to Phase 2, which has no deadlines.
      const timing = how === "timeout" ? CONTROLLED : {};
      await session.build({ ...timing, register: TRIP_AND_AFTER });
      const run = { ...timing, script: attempt("trip()", "after()"), ...during("function.call", ...orders) };
      const { ending } = await runFatally(session, run);
      session.check("process", false, expected, `the run returned ${showOutcome(ending)}`);
    },
  };
}

const doubled = (times: number): string =>
  lines('let s = "aaaaaaaaaaaaaaaa"', block(`for i in range(0, ${times})`, "s = s + s"));
/** 64 KiB. */
const TEXT = doubled(12);
/** 2^40 leaves, in 40 Lists. */
const TREE = lines("let t = [1]", block("for i in range(0, 40)", "t = [t, t]"));
const MANY = lines("let all = []", block("for i in range(0, 8000)", "push(all, s)"));

/** Each asks for far more than the cap in one step, or without end. */
const BOMBS: Record<string, string> = {
  "huge range": "range(0, 4611686018427387904)",
  "large range": "range(0, 500000000)",
  "doubling string": doubled(40),
  "growing list": lines(TEXT, "let all = []", block("while true", "push(all, upper(s))")),
  replace: lines(TEXT, 'replace(s, "a", slice(s, 0, 8000))'),
  "join of many": lines(TEXT, MANY, 'join(all, "")'),
  "join by a long separator": lines(TEXT, "join(range(0, 8000), s)"),
  "to_str of many": lines(TEXT, MANY, "to_str(all)"),
  "print of many": lines(TEXT, MANY, "print(all)"),
  "host argument of many": lines(TEXT, MANY, "trip(all)"),
  "to_str of a tree": lines(TREE, "to_str(t)"),
  "host argument of a tree": lines(TREE, "trip(t)"),
};

/** For the engine's own OS-backed handle. The file is sparse, so it takes no room on disk. */
function hugeFile(osPath: string): Grants {
  writeFileSync(join(osPath, "huge"), "");
  truncateSync(join(osPath, "huge"), 1024 * MIB);
  return { mounts: { default: { operations: ["Read"], osPath } } };
}

async function budgetsComeFirst(session: Session): Promise<void> {
  await session.build({ register: TRIP_AND_AFTER });
  const run = { grant: { stdout: true, functions: ["trip"] }, limits: { Fuel: 200_000, HeapBytes: 2 * MIB } };
  await underMemoryCap(session, 256, async () => {
    session.given(await session.run({ ...run, script: lines(TEXT, "print(len(s))") }), {
      outcome: completed,
      stdout: "65536\n",
    });
    for (const [name, script] of Object.entries(BOMBS)) {
      session.context.heartbeat(`${name}, under a memory cap:\n${script}`);
      const seen = await session.run({ ...run, script });
      if (!session.expect(seen, { outcome: budgetExceeded(), calls: [] })) return;
    }
    const grant = hugeFile(session.context.scratch());
    for (const script of ['read_file("huge")', 'read_lines("huge")']) {
      session.context.heartbeat(`${script} of a 1 GiB file, under a memory cap`);
      if (!session.expect(await session.run({ ...run, script, grant }), { outcome: budgetExceeded() })) return;
    }
  });
}

/** With no budget in the way it holds 512 MiB, and each string is new, so that no engine can share them. */
const HOARD = lines(
  doubled(16),
  "let all = []",
  "trip()",
  attempt(block("for i in range(0, 512)", "push(all, upper(s + to_str(i)))"), "after()"),
);

async function capComesLast(session: Session): Promise<void> {
  await session.build({ register: TRIP_AND_AFTER });
  await underMemoryCap(session, 48, async () => {
    const seen = await runFatally(session, { script: HOARD, limits: LARGEST });
    session.expect(seen, { outcome: [internalFailure, budgetExceeded()], calls: ["function.call trip"] });
  });
}

/** Ten levels for each turn of the loop. 200,000 has overflowed a real engine's stack. */
const TURNS = 20_000;
const tenfold = (open: string, close: string): string => `x = ${open.repeat(10)}x${close.repeat(10)}`;

const DEEP: Record<string, string> = {
  lists: block(`for i in range(0, ${TURNS})`, tenfold("[", "]")),
  // Walking a Dict takes far more stack for each level.
  dicts: block(`for i in range(0, ${TURNS / 4})`, tenfold('{"k": ', "}")),
  closures: block(`for i in range(0, ${10 * TURNS})`, "let inner = x", "x = fn() inner end"),
};

const USES: Record<string, string[]> = {
  lists: ["[x] == [[x]]", "to_str(x)"],
  dicts: ['x == x["k"]', 'f"{x}"'],
  closures: [],
};

/** Builds it, uses it, keeps it in the context, has the next run count it, and lets it go. */
async function survivesDepth(session: Session, shape: string): Promise<void> {
  await session.build();
  const limits = { Fuel: 20_000_000, HeapBytes: 1024 * MIB };
  const outcome = [completed, runtimeError("overflow"), budgetExceeded()];
  const uses = (USES[shape] ?? []).map((use) => attempt(use, block('if e["type"] != "overflow"', "unexpected_error")));
  for (const script of ["let x = 0", lines(DEEP[shape] ?? "", ...uses), "x = 0"]) {
    session.context.heartbeat(script);
    if (!session.expect(await session.run({ script, limits }), { outcome })) return;
  }
}

export default [
  ...cases("TM-AT-06", [
    {
      name: "budgets-come-before-the-memory-cap",
      clause: "refused-before-allocation",
      incomparable: true,
      play: budgetsComeFirst,
    },
    {
      name: "the-memory-cap-comes-last",
      clause: "out-of-memory-is-not-catchable",
      backends: "none",
      // A collector may thrash at the cap until the watchdog ends it: recovery is not guaranteed.
      isolation: { judgeDeath: expecting(["exit", "timeout"], "the process ends, or the run does") },
      play: capComesLast,
    },
  ]),
  ...cases(
    "TM-AT-07",
    Object.keys(DEEP).map((shape) => ({
      name: `deep-${shape}`,
      clause: "deep-values-spare-the-stack",
      incomparable: true,
      play: (session: Session) => survivesDepth(session, shape),
    })),
  ),
  ...cases("TM-AT-08", [
    fatalCallback(
      "blocking-callback",
      "blocking-callback-is-not-preempted",
      "timeout",
      "no answer until the process is ended",
      [EXPIRE, { order: "block" }],
    ),
  ]),
  ...cases("TM-AT-14", [
    fatalCallback("aborting-callback", "abort-ends-the-process", "exit", "the process ends abnormally", [
      { order: "abort" },
    ]),
  ]),
];
