/** A pass means that the thing was seen: each case that stays green on a hopeless engine has a reason here. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import type { Case } from "../../harness/case.ts";
import { Group } from "../../runner/child/group.ts";
import { SUITES } from "../../suites/index.ts";
import { comparisonsOf } from "../../suites/tm/17-backends/derived.ts";
import { contextFor } from "../audit/context.ts";
import { HOPELESS } from "./hopeless-adapters.ts";

const EVERY_ENGINE = /./;
const THAT_BUILD = /^(?!builds nothing)/;

/** Why a case is right to pass, the cases, and the engines that leave their subject working. */
const RIGHTLY_GREEN: [reason: string, cases: RegExp, engines: RegExp][] = [
  ["it asks the serializer alone", /^CAP-AT-22\/(Omit|TypeOnly|LengthOnly|positions|every-type)(\/|$)/, EVERY_ENGINE],
  ["it asks a token alone", /^CAP-AT-04\/cancel-twice$/, EVERY_ENGINE],
  ["it asks a constructor alone", /^(CAP-AT-03\/ids\/|TM-AT-06\/accounting-revision$)/, EVERY_ENGINE],
  ["it asks for the empty set's ID", /^CAP-AT-28\/empty-without-a-builder$/, EVERY_ENGINE],
  ["it asks for a set's ID", /^CAP-AT-(28\/|26\/in-a-host\/set-id$)/, THAT_BUILD],
  [
    "it is about what the builder of a set accepts, holds or shows",
    /^(CAP-AT-(03\/(contains|fields|kinds|empty-environment|functions)|05\/(entries|protected\/secret)|29\/(name|roots|alias))|TM-AT-09\/configuration)(\/|$)/,
    THAT_BUILD,
  ],
  [
    "it is about what the builder of an engine accepts or lists",
    /^(CAP-AT-(02\/may-block|19\/(descriptor|registry)|20\/(views|language|extra-builtins|register))|TM-AT-17\/vm-without-the-opt-in)(\/|$)/,
    THAT_BUILD,
  ],
  ["it is about a hash, and runs nothing", /^TM-AT-12\/(source|graph)\//, /starts nothing|garbles replies/],
  ["the empty script is what these engines compile", /^TM-AT-12\/(source|graph)\/empty$/, THAT_BUILD],
  ["a byte order mark may be refused", /^TM-AT-12\/source\/byte-order-mark$/, /compiles nothing/],
  [
    "it asks only who is admitted, and ends no script",
    /^TM-AT-08\/admission\/default-queue$/,
    /raises|inside|cancelled|scripts/,
  ],
  ["it reads only the backend that a run reports", /^TM-AT-17\/default-backend/, /raises|inside|cancelled|scripts/],
  [
    "its subject is reached by any script that prints, as the garbled one does",
    /[/-]print(\/|$)|\/(every-builtin|callers-thread|SourceCount-root-alone|Fuel|varied\/fuel-stops-before-the-effect\/\w+|\w+-is-returned-to-the-adapter|cancel-ends-a-loop|another-revision|sink-keeps-the-slot|two-engines\/sinks)$/,
    /garbles scripts/,
  ],
];

/** The comparisons of backends are all made by one function, so a share of them will do. */
const ONE_COMPARISON_IN = 40;

const suites = await Promise.all(SUITES.map(({ load }) => load()));
const root = mkdtempSync(join(tmpdir(), "capconf-hopeless-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

test.each(Object.entries(HOPELESS))("an engine that %s passes only what it leaves working", async (name, adapter) => {
  const context = await contextFor(adapter);
  const { facts } = context.target;
  const cases = suites
    .flatMap((suite) => [...suite.default, ...(suite.casesFor?.(facts) ?? [])])
    .filter(({ surface, applies }) => surface === "embedding" && (applies?.(facts) ?? true));
  const byId = new Map(cases.map((each) => [each.id, each]));
  const group = new Group(root, { seed: context.seed, selection: { backends: [] } });
  const passed = new Map<string, boolean>();
  async function passes(subject: Case): Promise<boolean> {
    if (!passed.has(subject.id)) {
      const proven = !subject.twin || (await passes(byId.get(subject.twin)));
      passed.set(subject.id, proven && (await group.run(subject, { ...context })).status === "pass");
      await group.end();
    }
    return passed.get(subject.id);
  }
  // An engine that still prints does run a script, and its backends do agree on that.
  const compared = name === "garbles scripts" ? [] : cases.filter((_, index) => index % ONE_COMPARISON_IN === 0);
  for (const subject of [...cases, ...comparisonsOf(compared)]) await passes(subject);

  const green = [...passed].flatMap(([id, pass]) => (pass ? id.replace("TM-AT-17/same/", "") : []));
  const excused = (id: string) => RIGHTLY_GREEN.some(([, ids, engines]) => ids.test(id) && engines.test(name));
  expect(green.filter((id) => !excused(id))).toEqual([]);
  expect(green).toContain("CAP-AT-04/cancel-twice");
});
