/** A host function's result is held to the budget, and to its descriptor's cap. */

import type { Plain } from "../../../fakes/values.ts";
import { priced } from "../../../harness/catalog/costs.ts";
import { U64_MAX } from "../../../harness/catalog/limits.ts";
import { asLines, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, boundaries, spent } from "../../../harness/models/boundary.ts";
import { attempt, budgetExceeded, cases, completed, lines, type Row } from "../../../harness/rows/index.ts";

const LONG = MULTI_BYTE.repeat(20);
const RESULTS: Record<string, Plain> = {
  string: LONG,
  list: [[LONG]],
  "dict-value": { k: LONG },
  "dict-key": { [LONG]: 1 },
};

function responding(result: Plain): Boundary {
  return {
    register: [priced("fetch", {}, result)],
    script: "fetch()",
    grant: { functions: ["fetch"] },
    resource: "HostResponseBytes",
    amount: { least: byteLength(LONG) },
  };
}

/** Measures the result as the engine does, then sets the descriptor's cap around that. */
async function capBoundary(session: Session, result: Plain): Promise<void> {
  const run = responding(result);
  await session.build(run);
  const uncapped = await session.run(run);
  session.given(uncapped, { outcome: completed });
  const size = spent(session, uncapped, "HostResponseBytes");
  // Each call has the cap to itself, and its arguments take none of it.
  const caps = [size + 1, size, size - 1];
  const register = caps.map((cap, index) => priced(`capped${index}`, { maxResultBytes: `${cap}` }, result));
  session.need("buildEngine", await session.tryBuild({ register }));
  await session.createContext("context#2");
  const script = lines("capped0()", "capped1()", 'capped1("key")', attempt("print(capped2())", "print(0)"));
  const grant = { functions: register.map(({ name }) => name), stdout: true };
  session.expect(await session.run({ script, grant }, { context: "context#2" }), {
    outcome: budgetExceeded("HostResponseBytes"),
    calls: ["capped0", "capped1", "capped1", "capped2"].map((name) => `function.call ${name}`),
    failure: { limit: caps[2] },
    usage: {},
  });
}

/** A cap holds for its own function alone, and one that is above the budget is no obstacle (EC 6.1). */
function otherCaps(): Cell[] {
  const small = priced("small", { maxResultBytes: `${byteLength(LONG) - 1}` }, null);
  const caps = [null, "65536", `${2n ** 32n + 1n}`, `${2n ** 63n}`, U64_MAX];
  return caps.map((maxResultBytes) => [
    `${maxResultBytes ?? "no cap"} after a small cap`,
    {
      register: [small, priced("large", { maxResultBytes }, LONG)],
      grant: { functions: ["small", "large"], stdin: LONG, stdout: true },
      script: lines("small()", "print(large())", "small()", "print(input())"),
      expect: { stdout: asLines([LONG, LONG]) },
    },
  ]);
}

function smallerLimit(name: string, cap: number, limit: number): Row {
  return {
    name,
    clause: "host-result-smaller-limit",
    register: [priced("fetch", { maxResultBytes: `${cap}` }, LONG)],
    script: lines("let r = fetch()", "print(1)"),
    grant: { functions: ["fetch"], stdout: true },
    limits: { HostResponseBytes: limit },
    expect: { outcome: budgetExceeded("HostResponseBytes"), stdout: "", failure: { limit: Math.min(cap, limit) } },
  };
}

export default [
  ...boundaries(
    "CAP-AT-21",
    Object.entries(RESULTS).map(([name, result]) => ({
      name: `result-${name}`,
      clause: "host-result-boundary",
      ...responding(result),
    })),
  ),
  ...cases("CAP-AT-21", [
    ...Object.entries(RESULTS).map(([name, result]) => ({
      name: `result-cap-${name}`,
      clause: "host-result-cap",
      play: (session: Session) => capBoundary(session, result),
    })),
    everyCellOnce({ name: "fields/result-cap", clause: "host-result-cap" }, otherCaps),
    smallerLimit("result-cap-below-budget", 50, 100),
    smallerLimit("result-budget-below-cap", 100, 50),
  ]),
];
