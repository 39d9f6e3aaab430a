/** Which tools delete records is found by trying them, since names and hints differ from server to server. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import { leavesOf } from "./leaves.ts";
import { idKindsOf } from "./ledger.ts";
import { canaryOf } from "./owners.ts";
import { holds } from "./records.ts";
import { argumentsFor, type World } from "./world.ts";

/** The texts that a row writes. */
export function textsOf(tool: AclTool): string[] {
  const values = [...leavesOf(JSON.stringify(tool.arguments ?? {})).values()].flat();
  return values.filter((value): value is string => typeof value === "string" && /^[^{]+$|\{canary\}/.test(value));
}

/** Whether the row's record is gone after the call, with nothing in its place. Undefined if no witness shows it. */
export async function triesToRemove(world: World, tool: AclTool): Promise<boolean | undefined> {
  const witness = tool.witness?.find((each) => "tool" in each && holds(each, "{agent}"));
  if (!witness || !("tool" in witness) || !holds(tool.setup, "{canary}")) return undefined;
  const owner = `trial-${world.tools.indexOf(tool)}`;
  await world.give(owner, { setup: tool.setup ?? [], input: tool.input });
  const ids = [...idKindsOf(tool)].map(([name, kind]) => [name, world.ledger.valuesOf(owner, kind).at(-1)]);
  const values = { agent: owner, ...Object.fromEntries(ids) };
  const look = async (): Promise<string> =>
    (await world.call({ client: ADMIN, tool: witness.tool, arguments: filled(witness.arguments ?? {}, values) })).text;
  const before = await look();
  if (!before.includes(canaryOf(owner))) return undefined;
  const args = filled(argumentsFor(tool, owner, `${owner}-target`), values);
  await world.call({ client: ADMIN, tool: labelOf(tool), arguments: args });
  const after = await look();
  const written = textsOf({ ...tool, arguments: argumentsFor(tool, owner) as AclTool["arguments"] });
  return !after.includes(canaryOf(owner)) && !written.some((text) => after.includes(text) && !before.includes(text));
}
