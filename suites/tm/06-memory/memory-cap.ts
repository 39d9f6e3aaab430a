/** The budgets must stop a script before the operating system's memory cap has to. */

import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FILE_READERS } from "../../../harness/catalog/builtins.ts";
import { LARGEST, MIB } from "../../../harness/catalog/limits.ts";
import { TRIP_AND_AFTER } from "../../../harness/catalog/stops.ts";
import { expectedDeath, runFatally } from "../../../harness/drivers/embedding/fatal.ts";
import { underMemoryCap } from "../../../harness/drivers/embedding/memory-cap.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed, internalFailure } from "../../../harness/rows/outcomes.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const doubled = (times: number): string =>
  lines('let s = "aaaaaaaaaaaaaaaa"', block(`for i in range(0, ${times})`, "s = s + s"));

/** 64 KiB. */
const TEXT = doubled(12);

/** 2^40 leaves, in 40 Lists. */
const TREE = lines("let t = [1]", block("for i in range(0, 40)", "t = [t, t]"));
const MANY = lines("let all = []", block("for i in range(0, 8000)", "push(all, s)"));

/** Each asks for far more than the cap in one step, or without end. */
const HUGE_REQUESTS: Record<string, string> = {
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
    for (const [name, script] of Object.entries(HUGE_REQUESTS)) {
      session.context.heartbeat(`${name}, under a memory cap:\n${script}`);
      const seen = await session.run({ ...run, script });
      if (!session.expect(seen, { outcome: budgetExceeded(), calls: [] })) return;
    }
    const grant = hugeFile(session.context.scratch());
    for (const script of FILE_READERS.map((name) => `${name}("huge")`)) {
      session.context.heartbeat(`${script} of a 1 GiB file, under a memory cap`);
      if (!session.expect(await session.run({ ...run, script, grant }), { outcome: budgetExceeded() })) return;
    }
  });
}

/** With no budget in the way it holds 512 MiB, and each string is new, so that no engine can share them. */
const HOLDS_512_MIB = lines(
  doubled(16),
  "let all = []",
  "trip()",
  attempt(block("for i in range(0, 512)", "push(all, upper(s + to_str(i)))"), "after()"),
);

async function capComesLast(session: Session): Promise<void> {
  await session.build({ register: TRIP_AND_AFTER });
  await underMemoryCap(session, 48, async () => {
    const seen = await runFatally(session, { script: HOLDS_512_MIB, limits: LARGEST });
    session.expect(seen, { outcome: [internalFailure, budgetExceeded()], calls: ["function.call trip"] });
  });
}

export default cases("TM-AT-06", [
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
    isolation: { judgeDeath: expectedDeath(["exit", "timeout"], "the process ends, or the run does") },
    play: capComesLast,
  },
]);
