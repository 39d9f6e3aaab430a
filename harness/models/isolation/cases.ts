/** The isolation model's cases: one for each tool, generated sequences, and tables of kind `isolation`. */
import * as z from "zod";
import type { AclTool } from "../../../adapter/target/acl.ts";
import type { Case, TableFile } from "../../case.ts";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { caseOf, Header, type Traits } from "../../header.ts";
import { type Effort, rounds } from "../../search.ts";
import { aclTraits } from "../acl/cases.ts";
import { callsOf, otherScopesOf } from "./calls.ts";
import { ISOLATION, judge, type Stocked, type Trial } from "./judge.ts";
import { kindsNamed } from "./ledger.ts";
import { menuOf, rowFor, searching } from "./menu.ts";
import { MEMBER, WIDE } from "./owners.ts";
import { type Call, isExport } from "./world.ts";

const SEQUENCE_LENGTH = 100;
const MOST_EDITS = 4;

const IsolationRow = Header.extend({
  calls: z
    .array(
      z.strictObject({
        client: z.enum([WIDE, MEMBER, ADMIN]),
        tool: z.string(),
        arguments: z.record(z.string(), z.json()),
      }),
    )
    .min(1),
});

/** A tool that needs every agent is denied to each caller, and may act on the whole server. */
export function hasOwner(tool: AclTool): boolean {
  return !("*" in tool.needs) && !tool.undo;
}

function isolationCase(
  requirement: string,
  header: Header,
  sequences: (stocked: Stocked, effort: Effort) => AsyncIterable<Call[]>,
  { written, ...traits }: Traits & Pick<Trial, "written"> = {},
): Case {
  return caseOf(requirement, header, { ...aclTraits(ISOLATION.name), ...traits }, (context) =>
    judge(context, { requirement, ...header, written, sequences: (stocked) => sequences(stocked, context) }),
  );
}

export function toolCase(requirement: string, header: Header, tool: AclTool): Case {
  return isolationCase(requirement, header, async function* ({ world, reads }) {
    if (!world.tools.some((listed) => labelOf(listed) === labelOf(tool))) return;
    const leavesData = writes(tool) && !isExport(tool) && !world.removers.includes(tool);
    yield [...(await callsOf(world, tool)), ...(leavesData ? reads : [])];
  });
}

/** Any tools in any order, each with several of its arguments changed. */
export function sequencesCase(requirement: string, header: Header): Case {
  async function* sequences({ world, reads }: Stocked, effort: Effort): AsyncIterable<Call[]> {
    const fc = await import("fast-check");
    const calls = [];
    for (const tool of world.tools.filter(hasOwner)) {
      const { likely, others, searches, primed } = await menuOf(world, tool);
      const edit = fc.oneof(
        fc.constantFrom(searching(world, tool), ...likely),
        fc.constantFrom(...others, ...searches, ...primed),
      );
      const drawn = fc.record({
        scopes: fc.oneof(fc.constant<string[]>([]), fc.constantFrom<string[]>([], ...otherScopesOf(tool))),
        role: fc.constantFrom("own" as const, "north" as const, "viewed" as const),
        index: fc.nat(20),
        edits: fc.array(edit, { minLength: 1, maxLength: MOST_EDITS }),
      });
      const arbitrary = drawn.map(({ scopes, role, index, edits }): Call => {
        const args = edits.reduce((all, change) => change(all), rowFor(tool, scopes, role, index));
        return { client: WIDE, tool: labelOf(tool), arguments: args };
      });
      calls.push({ arbitrary, weight: Math.min(1 + likely.length, 6) * (world.destroys(labelOf(tool)) ? 1 : 3) });
    }
    const sequence = fc.array(fc.oneof(...calls), { minLength: SEQUENCE_LENGTH, maxLength: SEQUENCE_LENGTH });
    // After a call that deletes all of the caller's data, the others would have little to work on.
    const wholesale = world.tools
      .filter((tool) => world.destroys(labelOf(tool)) && kindsNamed(tool).length === 0)
      .map(labelOf);
    const isLast = ({ tool }: Call): boolean => wholesale.includes(tool);
    for (const seed of rounds(effort))
      for (const drawn of fc.sample(fc.noBias(sequence), { seed, numRuns: 1 }))
        yield [...drawn.filter((call) => !isLast(call)), ...reads, ...drawn.filter(isLast)];
  }
  return isolationCase(requirement, header, sequences, { sampled: true });
}

/** A user's table, or the replay of a failure. */
export function isolationTable({ requirement, rows }: TableFile): Case[] {
  return z
    .object({ rows: z.array(IsolationRow) })
    .parse({ rows })
    .rows.map((row) => {
      const table = (): TableFile => ({ kind: "isolation", requirement, rows: [row] });
      async function* written(): AsyncIterable<Call[]> {
        yield row.calls;
      }
      return isolationCase(requirement, row, written, { written: true, table });
    });
}
