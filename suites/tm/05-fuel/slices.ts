/** One execution, polled: a slice bounds the work of a poll and changes nothing else. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { attempt, block, budgetExceeded, cases, completed, lines, type Run } from "../../../harness/rows/index.ts";

const SMALLEST_SLICE = 16;
const DEFAULT_SLICE = 10_000;

/** Each keeps another kind of state across a yield. */
const PROGRAMS: Record<string, [script: string, stdout: string]> = {
  loops: [
    lines(
      "let sum = 0",
      block(
        "for i in range(0, 6)",
        "let j = 0",
        block("while true", "j = j + 1", block("if j > i", "break"), "sum = sum + j"),
      ),
      "print(sum)",
    ),
    "35\n",
  ],
  operands: [
    lines(
      block("fn fib(n)", block("if n < 2", "return n"), "return fib(n - 1) + fib(n - 2)"),
      'print([fib(5), {"k": f"is {fib(6)}"}] == [5, {"k": "is 8"}])',
    ),
    "true\n",
  ],
  callbacks: [
    lines(
      "let seen = 0",
      block("fn note(x)", "seen = seen + x"),
      "each(filter(map(range(0, 10), fn(x) x * x end), fn(x) x % 2 == 1 end), note)",
      "print(seen)",
    ),
    "165\n",
  ],
  handlers: [
    lines(block("fn fall(n)", "print(n)", "return 1 / n + fall(n - 1)"), block("for i in [2, 1]", attempt("fall(i)"))),
    "2\n1\n0\nzero_division\n1\n0\nzero_division\n",
  ],
  module: [lines('import "m"', "print(total)"), "45\n"],
};

const MODULES = { m: lines("let total = 0", block("for i in range(0, 10)", "total = total + i")) };

function checkSlices(session: Session, { slices }: Execution, maxFuel: number, least = 0): void {
  const holds =
    slices.length >= 2 && slices.every((fuel) => fuel >= 0 && fuel <= maxFuel) && Math.max(...slices) >= least;
  const expected = `several slices of ${least ? `${least} to` : "at most"} ${maxFuel} fuel`;
  session.check("slices", holds, expected, `after the first: ${slices.slice(0, 20).join(", ") || "none"}`);
}

async function sameInSlices(session: Session, script: string, stdout: string): Promise<void> {
  await session.build();
  const run = { script, grant: { stdout: true, modules: MODULES } };
  const whole = await Execution.start(session, run);
  session.given(await whole.finish(), { outcome: completed, stdout });
  // The second size is one that the largest fixed charges fit in, even if an engine makes them at once.
  for (const maxFuel of [SMALLEST_SLICE, 2 * SMALLEST_SLICE + 1]) {
    const context = await session.createContext(`context#${maxFuel}`);
    const sliced = await Execution.start(session, run, { context });
    session.expect(await sliced.finish({ maxFuel }), { outcome: completed, stdout, usage: { Fuel: whole.fuel } });
    if (maxFuel > SMALLEST_SLICE) checkSlices(session, sliced, maxFuel);
  }
}

async function polled(session: Session, run: Run, maxFuel?: number): Promise<Execution> {
  await session.build();
  const execution = await Execution.start(session, run);
  await execution.finish({ maxFuel });
  return execution;
}

async function endless(session: Session, total: number, maxFuel?: number): Promise<void> {
  const execution = await polled(session, { script: block("while true"), limits: { Fuel: total } }, maxFuel);
  const usage = { Fuel: { least: total - SMALLEST_SLICE, most: total } };
  session.expect(await execution.finish(), { outcome: budgetExceeded("Fuel"), usage, failure: {} });
  const slice = maxFuel ?? DEFAULT_SLICE;
  checkSlices(session, execution, slice, slice - SMALLEST_SLICE);
  const reasons = execution.polls.map(stateOf);
  session.check("yield reason", reasons.includes("SliceFuelExhausted"), "SliceFuelExhausted", reasons[0] ?? "");
}

async function bulk(session: Session, script: string): Promise<void> {
  // Twice the largest chunk.
  const maxFuel = 512;
  const execution = await polled(session, { script }, maxFuel);
  session.expect(await execution.finish(), { outcome: completed });
  checkSlices(session, execution, maxFuel);
}

/** Has each kind of charge: a module, a denial, input, output, a callback and bulk work. */
const EVERY_CHARGE: Run = {
  script: lines(
    'import "m"',
    attempt("now()"),
    "print(len(map(range(0, 3), fn(x) input() + to_str(x) end)))",
    "print(len(range(0, 20)))",
  ),
  grant: { stdin: "a\nb\nc\n", stdout: true, modules: { m: "let loaded = [1, 2]" } },
};

/** Between them these sizes end a slice at nearly every charge. The total is exactly what the whole run took. */
function cutEverywhere(link: boolean): Cell {
  return [
    link ? "linked beforehand" : "linking as it is polled",
    async (session) => {
      await session.build();
      const expected = { outcome: completed, stdout: "capability\n3\n20\n" };
      const whole = await Execution.start(session, EVERY_CHARGE, { link });
      const seen = await whole.finish();
      session.given(seen, expected);
      // Whether equal strings are shared is left open.
      const { StringAllocations: _count, StringBytes: _bytes, ...usage } = seen.usage?.committed ?? {};
      const run = { ...EVERY_CHARGE, limits: { Fuel: whole.fuel }, linkLimits: {} };
      for (let maxFuel = SMALLEST_SLICE; maxFuel < SMALLEST_SLICE + 10 && session.findings.length === 0; maxFuel++) {
        session.notes.max_fuel = `${maxFuel}`;
        const context = await session.createContext(`context#${maxFuel}`);
        const sliced = await Execution.start(session, run, { context, link });
        session.expect(await sliced.finish({ maxFuel }), { ...expected, usage });
      }
    },
  ];
}

export default cases("TM-AT-05", [
  ...Object.entries(PROGRAMS).map(([name, [script, stdout]]) => ({
    name: `slices/${name}`,
    clause: ["slices-change-nothing", "slice-bounds-a-poll"],
    play: (session: Session) => sameInSlices(session, script, stdout),
  })),
  everyCellOnce({ name: "slices/of-each-size", clause: "slices-change-nothing" }, () =>
    [true, false].map(cutEverywhere),
  ),
  {
    name: "slices/total-is-not-refilled",
    clause: "slices-refill-nothing",
    play: (session) => endless(session, 400, 32),
  },
  { name: "slices/default", clause: "slice-bounds-a-poll", play: (session) => endless(session, 3.5 * DEFAULT_SLICE) },
  ...Object.entries({ range: "range(0, 3000)", "list-builtins": 'join(reverse(sort(range(0, 1200))), "")' }).map(
    ([name, script]) => ({
      name: `slices/${name}`,
      clause: "slice-bounds-a-poll",
      play: (session: Session) => bulk(session, script),
    }),
  ),
  {
    name: "slices/bulk-work-in-the-smallest",
    clause: "slices-change-nothing",
    play: async (session) => {
      const run = { script: "print(len(reverse(range(0, 300))))", grant: { stdout: true } };
      session.expect(await (await polled(session, run, SMALLEST_SLICE)).finish(), {
        outcome: completed,
        stdout: "300\n",
      });
    },
  },
]);
