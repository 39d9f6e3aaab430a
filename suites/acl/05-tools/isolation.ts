/** ACL-AT-05: whose data an allowed call shows and changes. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { labelOf, TOOLS } from "../../../harness/catalog/tools.ts";
import { addedTools } from "../../../harness/drivers/mcp/profile.ts";
import { aclCases, needing, scenario } from "../../../harness/models/acl/cases.ts";
import { hasOwner, sequencesCase, toolCase } from "../../../harness/models/isolation/cases.ts";
import { expectNoInterference } from "../../../harness/models/isolation/interference.ts";
import { CALLERS } from "../../../harness/models/isolation/owners.ts";

const REQUIREMENT = "ACL-AT-05";
const clause = "acl-call-stays-in-its-scope";

function toolCases(tools: AclTool[]): Case[] {
  return tools
    .filter(hasOwner)
    .map((tool) => toolCase(REQUIREMENT, { name: `${labelOf(tool)}/isolation`, clause }, tool));
}

export default [
  ...toolCases(TOOLS).map((each) => ({ ...each, forServer: needing(["cpersona"]) })),
  sequencesCase(REQUIREMENT, { name: "isolation/sequences", clause }),
  ...aclCases(REQUIREMENT, [
    scenario(
      { name: "isolation/interference", clause, config: { name: "interference", clients: CALLERS } },
      expectNoInterference,
    ),
  ]),
];

export function casesFor(facts: TargetFacts): Case[] {
  return toolCases(addedTools(facts));
}
