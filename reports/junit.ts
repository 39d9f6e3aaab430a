/** JUnit XML, through tap-junit's serializer. Its TAP parser is left out: it drops reasons and some test names. */
import { createRequire } from "node:module";
import { evidenceLines } from "./evidence.ts";
import { type Point, pointsOf } from "./points.ts";
import type { Results } from "./results.ts";
import { escapeMarkup, oneLine } from "./text.ts";

interface TestCase {
  id: number;
  name: string;
  ok: boolean;
  skip: boolean;
  diag: { message: string; severity: string };
  /** Becomes `system-out`. */
  comments: string;
}

const serialize: (
  cases: TestCase[],
  totals: { count: number; fail: number; skip: number },
  options: { name: string; classname: string; pretty: boolean },
) => string = createRequire(import.meta.url)("tap-junit/src/serialize.js");

export function renderJunit(results: Results): string {
  const cases = pointsOf(results).map(toTestCase);
  const fail = cases.filter(({ ok }) => !ok).length;
  const skip = cases.filter((each) => each.skip).length;
  const classname = escapeMarkup(oneLine(results.target.name));
  return `${serialize(cases, { count: cases.length, fail, skip }, { name: "capconf", classname, pretty: true })}\n`;
}

/** The serializer passes anything shaped like an entity through, so text is escaped before it gets there. */
function toTestCase({ name, status, message, rows }: Point, index: number): TestCase {
  // JUnit has no expected failure. A known one is neither a pass nor news, so it is skipped, with its evidence.
  const skip = status === "skipped" || status === "known";
  return {
    id: index + 1,
    name: escapeMarkup(name),
    ok: skip || status === "pass",
    skip,
    diag: { message: escapeMarkup(message), severity: status },
    comments: escapeMarkup(evidenceLines(skip ? [["skipped", message], ...rows] : rows).join("\n")),
  };
}
