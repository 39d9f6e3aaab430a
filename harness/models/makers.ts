/** Measures a maker on a context that holds its operands already, so that only what it makes is charged. */
import type { Resource } from "../../adapter/names.ts";
import { type Maker, operandsOf } from "../catalog/makers.ts";
import type { Cell } from "../cells.ts";
import type { Play } from "../drivers/embedding/play.ts";
import { consumed, rangeFindings } from "../rows/ledger.ts";
import { budgetExceeded, completed } from "../rows/outcomes.ts";
import { spent } from "./boundary.ts";

export function withOperands({ script, register }: Maker, text: string, count: number, steps: Play): Cell {
  return [
    script,
    async (session) => {
      await session.build({ register });
      const operands = operandsOf(script, count);
      if (operands) session.given(await session.run({ script: operands, args: [text, text] }), { outcome: completed });
      await steps(session);
    },
  ];
}

/** It consumes at least `least` more than a script that does nothing, and stops with one less of the first of them. */
export function beyondNothing(
  maker: Maker,
  text: string,
  count: number,
  least: Partial<Record<Resource, number>>,
): Cell {
  const { script, grant } = maker;
  const amounts = Object.entries(least) as [[Resource, number], ...[Resource, number][]];
  const [[first]] = amounts;
  return withOperands(maker, text, count, async (session) => {
    // The same text, so that what the source itself costs cancels out.
    const branch = (taken: number): string => `if ${taken}\n${script}\nend`;
    const seen = await session.run({ script: branch(1), grant });
    session.given(seen, { outcome: completed });
    const total = spent(session, seen, first);
    // Strings made by the source alone are too few to matter.
    const idle = first === "StringBytes" ? undefined : await session.run({ script: branch(0), grant });
    const before = idle ? spent(session, idle, first) : 0;
    for (const [resource, amount] of amounts) {
      const more = (seen.usage ? consumed(seen.usage, resource) : 0n) - BigInt(resource === first ? before : 0);
      session.findings.push(...rangeFindings(`${resource} for the work`, more, { least: amount }));
    }
    // Fuel is not counted without being checked, as memory can be.
    if (session.findings.length > 0 || first === "Fuel") return;
    const short = await session.run({ script: branch(1), grant, limits: { [first]: total - 1 }, linkLimits: {} });
    session.expect(short, { outcome: budgetExceeded(first) });
  });
}
