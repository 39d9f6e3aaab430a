/** Generated grant tables and calls, against the model. */

import type * as FastCheck from "fast-check";
import type { AclTool } from "../../../adapter/target/acl.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { labelOf, scopeArgumentsOf } from "../../../harness/catalog/tools.ts";
import { client, type ServerConfig } from "../../../harness/drivers/mcp/config.ts";
import { profileOf } from "../../../harness/drivers/mcp/profile.ts";
import { caseOf } from "../../../harness/header.ts";
import { aclTraits } from "../../../harness/models/acl/cases.ts";
import { decide, LEVELS } from "../../../harness/models/acl/model.ts";
import { type AclRow, playCalls, type RowCall } from "../../../harness/models/acl/rows.ts";
import { AclSession } from "../../../harness/models/acl/session.ts";
import { type Fc, search } from "../../../harness/search.ts";

const REQUIREMENT = "ACL-AT-09";
const CLAUSE = "acl-decisions-follow-the-model";
const RUNS = 50;
const MOST_CALLS = 8;

const PATTERNS = ["*", "alpha", "alpha2"];
/** Named agents come first, so that they are what a failure shrinks to. */
const SCOPES = ["alpha", "alpha2", "beta", "Alpha", "", "*", undefined, null, ["alpha"]];

type Trial = Pick<AclRow, "grants" | "calls">;
type Table = Trial["grants"];

/** Every table over these patterns, in every order. */
function tablesOver(patterns: string[]): Table[] {
  const longer = patterns.flatMap((pattern) =>
    tablesOver(patterns.filter((other) => other !== pattern)).flatMap((rest) =>
      LEVELS.map((level): Table => [[pattern, level], ...rest]),
    ),
  );
  return [[], ...longer];
}

function clientFor(table: Table): string {
  return ["table", ...table.flat()].join("_").replace("*", "all");
}

/** Each table that can be drawn is a client already, so neither a trial nor a shrink starts a server. */
function everyTable(): ServerConfig {
  return {
    name: "generated",
    clients: tablesOver(PATTERNS).map((table) => client(clientFor(table), Object.fromEntries(table))),
  };
}

function trials(fc: Fc, tools: AclTool[]): FastCheck.Arbitrary<Trial> {
  const grant = fc.tuple(fc.constantFrom(...PATTERNS), fc.constantFrom(...LEVELS));
  const scope = fc.constantFrom(...SCOPES);
  const draw = fc.record({ tool: fc.constantFrom(...tools), scopes: fc.tuple(scope, scope) });
  return fc
    .record({
      grants: fc.uniqueArray(grant, { selector: ([pattern]) => pattern, maxLength: PATTERNS.length }),
      draws: fc.array(draw, { minLength: 1, maxLength: MOST_CALLS }),
    })
    .map(({ grants, draws }) => ({
      grants,
      calls: draws.map(({ tool, scopes }): RowCall => {
        const sent = scopeArgumentsOf(tool).map((argument, side) => [argument, scopes[side]]);
        const args = Object.fromEntries(sent.filter(([, value]) => value !== undefined));
        return { tool: labelOf(tool), arguments: args, expect: decide(Object.fromEntries(grants), tool, args) };
      }),
    }));
}

async function run(context: CaseContext): Promise<Verdict> {
  const config = everyTable();
  const { tools } = profileOf(context.target.definition.acl, context.target.facts.acl?.listed ?? []);
  let last: Verdict | undefined;

  /** A failure carries the calls up to the first wrong one, as its replay. */
  async function attempt({ grants, calls }: Trial): Promise<Verdict> {
    // Shrinking a hang would wait out the limit again at every step.
    if (last && "died" in last) return last;
    for (const [index, call] of calls.entries()) {
      last = await new AclSession(context).play(async (session) => {
        await session.shared(config);
        await playCalls(session, clientFor(grants), [call]);
      });
      if (last.status === "pass") continue;
      if (last.status !== "fail") return last;
      const rows: AclRow[] = [{ name: "generated-replay", clause: CLAUSE, grants, calls: calls.slice(0, index + 1) }];
      return { ...last, evidence: { ...last.evidence, replay: { kind: "acl", requirement: REQUIREMENT, rows } } };
    }
    return { status: "pass" };
  }

  return (await search(context, RUNS, (fc) => trials(fc, tools), attempt)).verdict;
}

export default [
  caseOf(REQUIREMENT, { name: "generated", clause: CLAUSE }, { ...aclTraits("generated"), sampled: true }, run),
];
