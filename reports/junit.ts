/** JUnit XML, within what the Jenkins xUnit schema allows. */
import { evidenceLines } from "./evidence.ts";
import { type Point, pointsOf } from "./points.ts";
import type { Results } from "./results.ts";
import { escapeMarkup, oneLine } from "./text.ts";
import { runFacts } from "./verdict.ts";

type Attributes = Record<string, string | number | undefined>;

// JUnit has no expected failure. A known one is neither a pass nor news, so it is skipped, with its evidence.
const ELEMENT_OF = { pass: "system-out", fail: "failure", blocked: "error", known: "skipped", skipped: "skipped" };

export function renderJunit(results: Results): string {
  const points = pointsOf(results);
  const amountOf = (name: string): number => points.filter(({ status }) => ELEMENT_OF[status] === name).length;
  const time = (results.durationMs / 1000).toFixed(3);
  const totals = {
    tests: points.length,
    name: "capconf",
    failures: amountOf("failure"),
    errors: amountOf("error"),
    time,
  };
  const suite = { ...totals, name: oneLine(results.target.name), skipped: amountOf("skipped") };
  const properties = tag("properties", {}, tag("property", { name: "run", value: runFacts(results) }));
  const body = [properties, ...points.map(testCase)].map((line) => `\n    ${line}`).join("");
  const suites = tag("testsuite", { ...suite, timestamp: results.startedAt?.slice(0, 19) }, `${body}\n  `);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${tag("testsuites", totals, `\n  ${suites}\n`)}\n`;
}

function testCase({ name, group, status, message, rows }: Point): string {
  const text = escapeMarkup(evidenceLines(status === "pass" ? rows : [["message", message], ...rows]).join("\n"));
  const child = text && tag(ELEMENT_OF[status], status === "pass" ? {} : { type: status, message }, text);
  // Cases share processes and runs, so only the whole has a duration. Readers still need a number.
  return tag("testcase", { name, classname: group, time: 0 }, child);
}

function tag(name: string, attributes: Attributes, content = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeMarkup(String(value))}"`,
  );
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}
