/** ACL-AT-05: whose data an allowed call shows and changes. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { labelOf, TOOLS, toolTable } from "../../../harness/catalog/tools.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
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
  ...toolCases(TOOLS),
  sequencesCase(REQUIREMENT, { name: "isolation/sequences", clause }),
  ...aclCases(REQUIREMENT, [
    scenario(
      { name: "isolation/interference", clause, config: { name: "interference", clients: CALLERS } },
      expectNoInterference,
    ),
  ]),
];

export function casesFor({ acl }: TargetFacts): Case[] {
  return acl ? toolCases(toolTable(acl.extraTools, acl.listed).slice(TOOLS.length)) : [];
}
