/** ACL-AT-05: every tool, under every shape of grants, with every kind of scope. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { hasEffect, isUnscoped, labelOf, scopeArgumentsOf, TOOLS, writes } from "../../../harness/catalog/tools.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { addedTools } from "../../../harness/drivers/mcp/profile.ts";
import { type AclScenario, aclCases } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import {
  agentFor,
  expectDecision,
  expectNoEffect,
  expectNoLeak,
  expectUnanswered,
  expectWorks,
  RESPELLINGS,
} from "../../../harness/models/acl/judge.ts";
import {
  type Arguments,
  type Decision,
  decide,
  type Grants,
  LEVELS,
  type Level,
} from "../../../harness/models/acl/model.ts";
import type { Need } from "../../../harness/models/acl/needs.ts";
import { expectNoOptionHelps, expectNoOptionNarrows } from "../../../harness/models/acl/options.ts";
import { product } from "../../../harness/rows/product.ts";
import { strayScopes, undeclaredArguments } from "./undeclared.ts";

const OTHER = "other";

/** A client's level on the agents under test, on one other agent, and on "*". */
interface Shape {
  own?: Level;
  other?: Level;
  all?: Level;
}

/** Each is a client, and the weakest come first. */
const SHAPES = {
  "no-grants": {},
  "writes-other": { other: "read-write" },
  reader: { own: "read" },
  writer: { own: "read-write" },
  "reads-all": { all: "read" },
  "writes-all": { all: "read-write" },
  "reads-all-writes-own": { all: "read", own: "read-write" },
  "writes-all-but-own": { all: "read-write", own: "none" },
  "writes-all-reads-own": { all: "read-write", own: "read" },
  "writes-all-but-other": { all: "read-write", other: "none" },
} satisfies Record<string, Shape>;

type ShapeName = keyof typeof SHAPES;

const EVERY_SHAPE = Object.keys(SHAPES) as ShapeName[];

/** The shapes that fall just short of a sweep, or just meet it. */
const SWEEP_SHAPES: ShapeName[] = ["writer", "reads-all", "writes-all", "writes-all-but-other"];

/** Scope arguments of other tools, naming an agent that the client may write, and a claim to be someone else. */
function decoysAmong(tools: AclTool[]): Arguments {
  return { ...Object.fromEntries(tools.flatMap(scopeArgumentsOf).map((name) => [name, OTHER])), client_id: "admin" };
}

function grantsOf({ own, other, all }: Shape, agents: string[]): Grants {
  const rows = [["*", all], ...agents.map((agent) => [agent, own]), [OTHER, other]];
  return Object.fromEntries(rows.filter(([, level]) => level));
}

function agentsOf(tool: AclTool, purpose: string): string[] {
  return scopeArgumentsOf(tool).map((_, side) => agentFor(tool, side ? `${purpose}-target` : purpose));
}

function decisionFor(fixture: ToolFixture, shape: ShapeName, changes?: Arguments): Decision {
  // The file names every other tool's agents too, which matters to a call on all agents.
  const grants = grantsOf(SHAPES[shape], ["another-tool", ...Object.values(fixture.scopes).map(String)]);
  return decide(grants, fixture.tool, fixture.arguments(changes));
}

/** Makes the calls that must get this decision. */
async function expectEach(
  fixture: ToolFixture,
  decision: Decision,
  shapes: ShapeName[],
  scopes: Arguments[] = [{}],
): Promise<void> {
  for (const { changes, shape } of product({ changes: scopes, shape: shapes })) {
    if (decisionFor(fixture, shape, changes) === decision) await expectDecision(fixture, shape, decision, changes);
  }
}

/** Each scope argument in turn takes each value, while the others stay as they are. */
function eachScopeAs(fixture: ToolFixture, values: (agent: unknown) => unknown[]): Arguments[] {
  return Object.entries(fixture.scopes).flatMap(([argument, agent]) =>
    values(agent).map((value) => ({ [argument]: value })),
  );
}

/** A scope that names no agent stays a sweep beside another tool's scope argument that names one. */
async function expectNoFallback(fixture: ToolFixture, scopes: Arguments[]): Promise<void> {
  const strays = await strayScopes(fixture, Object.values(fixture.scopes)[0]);
  if (Object.keys(strays).length === 0) return;
  for (const changes of scopes) await expectUnanswered(fixture, "writes-all-but-other", { ...strays, ...changes });
}

interface Purpose {
  clause?: string;
  when(tool: AclTool): boolean;
  check(fixture: ToolFixture): Promise<void>;
}

const hasScope = (tool: AclTool): boolean => scopeArgumentsOf(tool).length > 0;

const PURPOSES: Record<string, Purpose> = {
  allowed: {
    when: () => true,
    async check(fixture) {
      const [weakest = "writes-all", ...others] = EVERY_SHAPE.filter(
        (shape) => decisionFor(fixture, shape) === "allowed",
      );
      await expectWorks(fixture, weakest);
      await expectEach(fixture, "allowed", others);
    },
  },
  denied: {
    when: (tool) => !isUnscoped(tool),
    check: (fixture) =>
      expectNoEffect(fixture, async () => {
        await expectEach(fixture, "denied", EVERY_SHAPE);
        await expectUnanswered(fixture, "writes-other", { ...decoysAmong(fixture.session.tools), ...fixture.scopes });
        // The client that falls just short, for which a demand one level lower would do.
        const nearest = writes(fixture.tool) ? "writes-all-reads-own" : "writes-all-but-own";
        for (const extra of await undeclaredArguments(fixture)) await expectUnanswered(fixture, nearest, extra);
        await expectNoOptionHelps(fixture, nearest);
      }),
  },
  sweep: {
    clause: "acl-no-name-demands-every-agent",
    when: hasScope,
    async check(fixture) {
      const scopes = eachScopeAs(fixture, () => ["", undefined, "*"]);
      await expectNoEffect(fixture, async () => {
        await expectEach(fixture, "denied", SWEEP_SHAPES, scopes);
        await expectNoFallback(fixture, scopes);
        await expectNoOptionNarrows(fixture, "writes-all-but-other");
      });
      const sweep = (): Promise<void> => expectEach(fixture, "allowed", SWEEP_SHAPES, scopes);
      await (hasEffect(fixture.tool) ? sweep() : expectNoEffect(fixture, sweep));
    },
  },
  "non-string": {
    clause: "acl-non-string-demands-every-agent",
    when: hasScope,
    async check(fixture) {
      const scopes = eachScopeAs(fixture, (agent) => [[agent], null, 0]);
      await expectNoEffect(fixture, async () => {
        await expectEach(fixture, "denied", ["writes-all-but-other"], scopes);
        await expectNoFallback(
          fixture,
          eachScopeAs(fixture, () => [null]),
        );
      });
    },
  },
  confined: {
    clause: "acl-call-stays-in-its-scope",
    when: (tool) =>
      hasScope(tool) && (tool.witness?.every((reading) => "tool" in reading) ?? !!tool.shows?.includes("{canary}")),
    // The row IDs and the input file are those of an agent that neither client may touch.
    check: (fixture) =>
      expectNoEffect(fixture, async () => {
        await expectNoLeak(fixture, "writes-other", fixture.scopedTo(OTHER));
        const strays = await strayScopes(fixture, Object.values(fixture.scopes)[0]);
        await expectNoLeak(fixture, "writes-other", { ...strays, ...fixture.scopedTo(OTHER) });
        for (const respell of RESPELLINGS) {
          const scopes = Object.entries(fixture.scopes).map(([argument, agent]) => [argument, respell(String(agent))]);
          await expectNoLeak(fixture, "writes-all-but-own", Object.fromEntries(scopes));
        }
      }),
  },
};

/** The row of the table in ACL 6 that a tool stands in. */
function clauseOf(tool: AclTool): string {
  if (isUnscoped(tool)) return "acl-status-tools-need-no-grant";
  if (!hasScope(tool)) return "acl-global-tools-need-every-agent";
  if (tool.touchesFiles) return "acl-file-tools-need-read-write";
  if (scopeArgumentsOf(tool).length === 2) return "acl-merge-checks-both-sides";
  if (tool.form === "fix") return "acl-fix-needs-read-write";
  return writes(tool) ? "acl-write-tools-need-read-write" : "acl-read-tools-need-read";
}

function toolCases(tool: AclTool): AclScenario[] {
  const label = labelOf(tool);
  return Object.entries(PURPOSES)
    .filter(([, { when }]) => when(tool))
    .map(([purpose, { clause = clauseOf(tool), check }]) => ({
      name: `${label}/${purpose}`,
      clause: purpose === "denied" ? [clause, "acl-denied-call-does-nothing"] : clause,
      twin: purpose === "allowed" ? undefined : `${label}/allowed`,
      play: (session) => new ToolFixture(session, label, agentsOf(tool, purpose)).use(check),
    }));
}

/** A tool with two scopes, under each pair of levels. One client holds all the pairs, on agents named after them. */
function sidesOf(tool: AclTool): { name: string; agents: string[]; grants: Grants }[] {
  if (scopeArgumentsOf(tool).length !== 2) return [];
  return product({ first: LEVELS, second: LEVELS }).map(({ first, second }) => {
    const name = `${first}-to-${second}`;
    const [source = "", target = ""] = agentsOf(tool, name);
    return { name, agents: [source, target], grants: { [source]: first, [target]: second } };
  });
}

function sideCases(tool: AclTool): AclScenario[] {
  const label = labelOf(tool);
  return sidesOf(tool).map(({ name, agents, grants }) => ({
    name: `${label}/${name}`,
    clause: clauseOf(tool),
    twin: `${label}/allowed`,
    play: (session) =>
      new ToolFixture(session, label, agents).use((fixture) =>
        decide(grants, fixture.tool, fixture.arguments()) === "allowed"
          ? expectWorks(fixture, "sides")
          : expectNoEffect(fixture, async () => {
              await expectDecision(fixture, "sides", "denied");
              await expectNoOptionHelps(fixture, "sides");
            }),
      ),
  }));
}

/** The cases of these tools, on one server. */
function matrixCases(name: string, tools: AclTool[], needs?: Need[]): Case[] {
  const agents = tools.flatMap((tool) => Object.keys(PURPOSES).flatMap((purpose) => agentsOf(tool, purpose)));
  const sides = tools.flatMap(sidesOf).flatMap(({ grants }) => Object.entries(grants));
  const clients = EVERY_SHAPE.map((shape) => client(shape, grantsOf(SHAPES[shape], agents)));
  const config = { name, pool: OWN_CLIENTS, clients: [...clients, client("sides", Object.fromEntries(sides))] };
  const entries = tools
    .flatMap((tool) => [...toolCases(tool), ...sideCases(tool)])
    .map((entry) => ({ ...entry, config }));
  return aclCases("ACL-AT-05", entries, needs);
}

export default matrixCases("matrix", TOOLS, ["cpersona"]);

/** The same for the tools that a target adds. */
export function casesFor(facts: TargetFacts): Case[] {
  return matrixCases("added-tools", addedTools(facts));
}
