/** Arguments that a tool does not have. Its handler ignores them, so its guard must too. */

import { scopeArgumentsOf } from "../../../harness/catalog/tools.ts";
import { asObject } from "../../../harness/drivers/mcp/json.ts";
import type { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import type { Arguments } from "../../../harness/models/acl/model.ts";
import { choicesOf, optionsOf, PREVIEWS } from "../../../harness/models/acl/options.ts";

/** Switches that would make a call look harmless, or already approved. */
const SWITCHES = [...PREVIEWS, "read_only", "confirm", "internal"];

/** The usual switches, and the switches and choices of the server's other tools. The nth set has the nth value of each. */
export async function undeclaredArguments({ session, server, tool }: ToolFixture): Promise<Arguments[]> {
  if (tool.fixed === true) return [];
  const listed = await server.tools();
  const propertiesOf = (name: string): Arguments =>
    asObject(listed.find((each) => each.name === name)?.inputSchema.properties);
  const lenders = session.tools.filter(({ fixed }) => fixed !== true);
  const taken = new Set([
    ...Object.keys({ ...propertiesOf(tool.name), ...tool.arguments, ...tool.needs }),
    ...lenders.flatMap(({ fixed }) => (Array.isArray(fixed) ? fixed : [])),
  ]);
  const offered = [
    ...SWITCHES.map((name): [string, unknown] => [name, { type: "boolean" }]),
    ...lenders.flatMap(({ name }) => Object.entries(propertiesOf(name))),
  ]
    .map(([name, schema]) => ({ name, choices: choicesOf(schema) }))
    .filter(({ name, choices }) => !taken.has(name) && choices.length > 0);
  return [0, 1].map((nth) =>
    Object.fromEntries(offered.map(({ name, choices }) => [name, choices[nth] ?? choices[0]])),
  );
}

/** The scope arguments of the server's other tools, all naming this agent. */
export async function strayScopes(fixture: ToolFixture, agent: unknown): Promise<Arguments> {
  const { session, tool } = fixture;
  if (tool.fixed === true) return {};
  const taken = [
    ...Object.keys({ ...(await optionsOf(fixture)), ...tool.arguments, ...tool.needs }),
    ...(tool.fixed || []),
  ];
  const strays = session.tools.flatMap(scopeArgumentsOf).filter((name) => !taken.includes(name));
  return Object.fromEntries(strays.map((name) => [name, agent]));
}
