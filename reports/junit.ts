/** JUnit XML, through tap-junit's serializer. Its TAP parser is left out: it drops reasons and some test names. */
import { createRequire } from "node:module";
import { evidenceLines } from "./evidence.ts";
import { type Point, pointsOf } from "./points.ts";
import type { Results } from "./results.ts";
import { oneLine } from "./text.ts";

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

/**
 * The serializer decodes whatever is shaped like an entity, even `&#0;`, so it never sees an ampersand. This invisible
 * character stands in for it: in the text of a report all such characters are already escapes.
 */
const AMPERSAND = "\u2060";

function masked(text: string): string {
  return text.replaceAll("&", AMPERSAND);
}

export function renderJunit(results: Results): string {
  const cases = pointsOf(results).map(toTestCase);
  const fail = cases.filter(({ ok }) => !ok).length;
  const skip = cases.filter((each) => each.skip).length;
  const classname = masked(oneLine(results.target.name));
  const xml = serialize(cases, { count: cases.length, fail, skip }, { name: "capconf", classname, pretty: true });
  return `${xml.replaceAll(AMPERSAND, "&amp;")}\n`;
}

function toTestCase({ name, status, message, rows }: Point, index: number): TestCase {
  // JUnit has no expected failure. A known one is neither a pass nor news, so it is skipped, with its evidence.
  const skip = status === "skipped" || status === "known";
  return {
    id: index + 1,
    name: masked(name),
    ok: skip || status === "pass",
    skip,
    diag: { message: masked(message), severity: status },
    comments: masked(evidenceLines(skip ? [["skipped", message], ...rows] : rows).join("\n")),
  };
}
