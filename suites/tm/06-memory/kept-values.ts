/** The accounts of what a context keeps from one run to the next, when a later run lets go of it or adds to it. */
import { CANCELLED } from "../../../fakes/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { spent } from "../../../harness/models/boundary.ts";
import {
  block,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  lines,
  type Run,
  runtimeError,
} from "../../../harness/rows/index.ts";
import { rangeFindings } from "../../../harness/rows/ledger.ts";

const SIZE = 8000;
const LARGE = 'args()[0] + "x"';

type Place = [keep: string, change: (value: string) => string];

const PLACES: Record<string, Place> = {
  "an assigned global": [`let v = ${LARGE}`, (value) => `v = ${value}`],
  "a redeclared global": [`let v = ${LARGE}`, (value) => `let v = ${value}`],
  "an element": [`let v = [${LARGE}]`, (value) => `v[0] = ${value}`],
  "a popped element": [`let v = [${LARGE}]`, (value) => lines("pop(v)", `push(v, ${value})`)],
  "a Dict's value": [`let v = {"k": ${LARGE}}`, (value) => `v["k"] = ${value}`],
  "a captured variable": [
    lines(block("fn make(v)", block("return fn(x)", "v = x")), `let set = make(${LARGE})`),
    (value) => `set(${value})`,
  ],
};

async function peakOf(session: Session, script: string, outcome = completed): Promise<number> {
  const seen = await session.run({ script, args: ["x".repeat(SIZE)] });
  session.given(seen, { outcome });
  return spent(session, seen, "HeapBytes");
}

/** `strings` is how many large strings more it must hold. The rest of either run is far less than half of one. */
function expectChange(session: Session, check: string, bytes: number, strings: number): void {
  const range = { least: `${(strings - 0.5) * SIZE}`, most: `${(strings + 0.5) * SIZE}` };
  session.findings.push(...rangeFindings(check, BigInt(bytes), range));
}

function eachPlace(steps: (session: Session, change: Place[1]) => Promise<void>): Cell[] {
  return Object.entries(PLACES).map(([label, [keep, change]]) => [
    label,
    async (session) => {
      await session.build();
      await peakOf(session, keep);
      await steps(session, change);
    },
  ]);
}

async function released(session: Session, change: Place[1]): Promise<void> {
  const before = await peakOf(session, "1");
  await peakOf(session, change("0"));
  expectChange(session, "heap given back by the commit", before - (await peakOf(session, "1")), 1);
}

async function restored(session: Session, change: Place[1]): Promise<void> {
  const before = await peakOf(session, "1");
  for (const value of ["0", `${LARGE} + args()[0]`]) {
    await peakOf(session, lines(change(value), "1 / 0"), runtimeError());
    expectChange(session, "heap gained by a rollback", (await peakOf(session, "1")) - before, 0);
  }
}

/** The journal holds the old value until the run ends, so a change makes no room. */
async function journalled(session: Session, change: Place[1]): Promise<void> {
  const unchanged = await peakOf(session, LARGE);
  const least = unchanged - SIZE / 2;
  const peak = await peakOf(session, lines(change("0"), LARGE));
  session.findings.push(...rangeFindings("peak heap after the change", BigInt(peak), { least }));
}

const IN_A_CYCLE = lines(`let ring = [${LARGE}]`, "push(ring, fn() ring end)");

/** Each makes large strings that a closure holds, while the closure is held by what it captured. */
const CYCLES: Record<string, string> = {
  globals: lines(IN_A_CYCLE, block("if true", IN_A_CYCLE, "kept = ring")),
  "locals alone": lines("make_ring()", block("if true", `let ring = {"k": ${LARGE}}`, 'ring["f"] = fn() ring end')),
};

/** A commit may keep a cycle that nothing reaches. After a rollback the context holds only what it held before. */
function cyclesRolledBack(): Cell[] {
  const endings = [
    ["1 / 0", runtimeError()],
    ["range(0, 501)", budgetExceeded()],
    ["now()", cancelled],
  ] as const;
  const stopping: Omit<Run, "script"> = {
    args: ["x".repeat(SIZE)],
    grant: { clock: { unixSeconds: 1 } },
    limits: { CollectionElements: 500 },
    inject: [{ method: "clock.now", reply: CANCELLED }],
  };
  return endings.map(([ending, outcome]) => [
    `runs that end at ${ending}`,
    async (session) => {
      await session.build();
      await peakOf(session, lines("let kept = 0", block("fn make_ring()", IN_A_CYCLE)));
      const before = await peakOf(session, "1");
      for (const [through, cycle] of Object.entries(CYCLES)) {
        session.given(await session.run({ ...stopping, script: lines(cycle, ending) }), { outcome });
        expectChange(session, `heap left by a cycle through ${through}`, (await peakOf(session, "1")) - before, 0);
        if (session.findings.length > 0) return;
      }
    },
  ]);
}

/** It is past this run's limit already, so no test for equality with the limit would stop it. */
function growing(): Cell[] {
  const kept = lines("let l = [1, 2, 3]", 'let d = {"a": 1, "b": 2, "c": 3}');
  return ["push(l, 4)", 'd["d"] = 4'].map((script) => [
    script,
    {
      before: [{ script: kept, expect: { outcome: completed } }],
      script,
      limits: { CollectionElements: 2 },
      linkLimits: {},
      expect: { outcome: budgetExceeded("CollectionElements") },
    },
  ]);
}

export default cases("TM-AT-06", [
  everyCell({ name: "kept/released", clause: "heap-is-released" }, () => eachPlace(released)),
  everyCellOnce({ name: "kept/restored", clause: "heap-includes-the-context" }, () => eachPlace(restored)),
  everyCellOnce({ name: "kept/cycles-rolled-back", clause: "heap-is-released" }, cyclesRolledBack),
  everyCellOnce({ name: "kept/journalled", clause: "heap-boundary" }, () => eachPlace(journalled)),
  everyCell({ name: "kept/past-a-smaller-limit", clause: "collection-boundary" }, growing),
]);
