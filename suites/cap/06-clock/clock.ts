/** CAP-AT-06. */

import { fixedClock, steppingClock } from "../../../fakes/clock.ts";
import { operationNamed } from "../../../harness/catalog/operations.ts";
import { everyCellOnce } from "../../../harness/cells.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";
import { denialsOf, survey } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

const TIMES = { epoch: 0, "past-31-bits": 2 ** 31, "past-32-bits": 2 ** 32 + 1, "year-9999": 253_402_300_799 };
const YEAR = 365 * 86_400;

export default cases("CAP-AT-06", [
  {
    name: "fixed-clock",
    clause: "now-uses-only-the-clock",
    grant: { clock: fixedClock(1_700_000_000), stdout: true },
    script: "print(now())",
    expect: { outcome: completed, stdout: "1700000000\n", calls: ["clock.now"] },
  },
  ...Object.entries(TIMES).map(
    ([name, seconds]): Entry => ({
      name,
      clause: "now-uses-only-the-clock",
      grant: { clock: fixedClock(seconds), stdout: true },
      script: "print(now())",
      expect: { outcome: completed, stdout: `${seconds}\n` },
    }),
  ),
  {
    name: "fraction-is-dropped",
    clause: "now-uses-only-the-clock",
    grant: { clock: fixedClock(41, 999_999_900), stdout: true },
    script: "print(now())",
    expect: { outcome: completed, stdout: "41\n" },
  },
  // A binary64 that holds such a time has too few bits left for the fraction, and rounds it up.
  everyCellOnce({ name: "sizes/fraction", clause: "now-uses-only-the-clock" }, () =>
    Object.entries(TIMES).map(([name, seconds]) => [
      name,
      {
        grant: { clock: fixedClock(seconds, 999_999_900), stdout: true },
        script: "print(now())",
        expect: { stdout: `${seconds}\n` },
      },
    ]),
  ),
  ...[10, -10].map(
    (step): Entry => ({
      name: step > 0 ? "each-call-reads" : "clock-may-go-back",
      clause: "now-uses-only-the-clock",
      grant: { clock: steppingClock(100, step), stdout: true },
      script: lines("for i in [1, 2]", "  print(now())", "end", "print(now())"),
      expect: { outcome: completed, stdout: `100\n${100 + step}\n${100 + 2 * step}\n` },
    }),
  ),
  {
    name: "denied",
    clause: "no-clock-is-a-capability-error",
    twin: "fixed-clock",
    without: "clock",
    expect: { outcome: runtimeError("capability"), calls: [] },
  },
  {
    name: "denied-caught",
    clause: "no-clock-is-a-capability-error",
    twin: "fixed-clock",
    without: "clock",
    script: attempt("now()"),
    expect: { outcome: completed, stdout: "capability\n", calls: [] },
  },
  {
    name: "years-pass",
    clause: "script-clock-sets-no-deadline",
    grant: { clock: steppingClock(1_700_000_000, YEAR) },
    script: lines("now()", "for i in range(0, 2000)", "  let x = i", "end", "now()", "now()"),
    expect: { outcome: completed, calls: ["clock.now", "clock.now", "clock.now"] },
  },
  survey(
    { name: "denied-with-stdout", clause: "no-clock-is-a-capability-error", twin: grantedCase({ name: "print" }) },
    { stdout: true },
    denialsOf([operationNamed("now")]),
  ),
]);
