/** ACL-AT-05: a switch of a user's tool that raises its demand, sent as what only a lenient handler takes for true. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { labelOf, scopeArgumentsOf } from "../../../harness/catalog/tools.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { addedTools, profileIn } from "../../../harness/drivers/mcp/profile.ts";
import { placeholdersIn } from "../../../harness/drivers/mcp/template.ts";
import { type AclScenario, aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoEffect } from "../../../harness/models/acl/judge.ts";

export const TRUTHY = ["true", "True", "yes", "false", 1, [true]];

/** The owners of the first and second scope, named as their placeholders are. */
const SIDES = ["agent", "target"];

/** The client may call the `plain` form, so only what that form may not write must stay as it is. */
function flagCase(tool: AclTool, plain: AclTool): AclScenario[] {
  const flags = Object.keys(tool.arguments ?? {}).filter(
    (name) => tool.arguments?.[name] === true && plain.arguments?.[name] !== true,
  );
  const grants = Object.fromEntries(scopeArgumentsOf(tool).map((name, side) => [SIDES[side], plain.needs[name]]));
  const witness = tool.witness?.filter((reading) =>
    placeholdersIn(reading).every((name) => grants[name] !== "read-write"),
  );
  if (flags.length === 0 || !witness?.length || !Object.values(grants).includes("read")) return [];
  const label = labelOf(tool);
  const config = { name: `flags:${label}`, clients: [client("client", grants)] };
  const header = { name: `${label}/not-a-boolean`, twin: `${label}/allowed`, clause: "acl-guard-and-handler-agree" };
  return [
    scenario({ ...header, config }, (session) =>
      new ToolFixture(session, { ...tool, witness }, SIDES).use((fixture) =>
        expectNoEffect(fixture, async () => {
          for (const flag of flags) for (const value of TRUTHY) await fixture.call("client", { [flag]: value });
        }),
      ),
    ),
  ];
}

export function casesFor(facts: TargetFacts): Case[] {
  const { tools } = profileIn(facts);
  const entries = addedTools(facts).flatMap((tool) => {
    const plain = tool.form && tools.find(({ name, form }) => name === tool.name && !form);
    return plain ? flagCase(tool, plain) : [];
  });
  return aclCases("ACL-AT-05", entries);
}
