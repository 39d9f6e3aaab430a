/** Commands that pass the preflight and then run nothing. Each case that stays green must have a reason. */
import { describe, expect, test } from "vitest";
import { loadCases } from "../faults/load.ts";
import { contextFor } from "./harness.ts";

const ONLY_PRINTS_ONE = 'read -r line < main.tsg; [ "$*: $line" = "main.tsg: print(1)" ] && { echo 1; exit; }';

/** The script is print(1), which these commands do run, and they rightly ignore the variables. */
const RUNS_PRINT_ONE = ["CAP-AT-26/unusable-values-change-nothing"];
/** Refusal is the right answer, in any words, and the preflight shows that a readable script runs. */
const REFUSES_RIGHTLY = ["missing", "is-a-folder", "not-utf8"].map((name) => `CAP-AT-23/exit-code/script-${name}`);
/** No specification fixes these texts. */
const ANY_TEXT = ["CAP-AT-23/options/help", "CAP-AT-23/options/version"];

const facts = { cli: { release: "n", phase: 7, backends: ["tree"] } };
const cases = (await loadCases()).filter(
  ({ surface, backends, applies }) => surface === "cli" && backends !== "both" && (applies?.(facts) ?? true),
);

describe.skipIf(process.platform !== "linux")("of the cases on the command line", { timeout: 300_000 }, () => {
  test.each([
    ["refuses", 'echo "1行目: no" >&2; exit 1', REFUSES_RIGHTLY],
    ["ignores", "exit 0", []],
    ["garbles", "echo lorem; echo ipsum >&2", ANY_TEXT],
  ])("a command that %s everything passes only those with a reason", async (_, source, reasoned) => {
    const context = {
      ...contextFor(["sh", "-c", `exec 3>&2 2>&-; ${ONLY_PRINTS_ONE}; exec 2>&3; ${source}`, "sh"]),
      seed: 1,
      stressSeconds: 0,
    };
    context.target.facts = facts;
    const known = new Map();
    // A case whose twin fails is blocked, so it need not run.
    async function passes(subject) {
      const twin = cases.find(({ id }) => id === subject.twin);
      if (!known.has(subject)) {
        const own = { ...context, shared: contextFor([]).shared };
        known.set(subject, (!twin || (await passes(twin))) && (await subject.run(own)).status === "pass");
      }
      return known.get(subject);
    }
    const green = [];
    for (const subject of cases) if (await passes(subject)) green.push(subject.id);
    expect(green.sort()).toEqual([...RUNS_PRINT_ONE, ...reasoned].sort());
  });
});
