import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import { idKindsOf, idOf, kindsNamed, MADE, type Role } from "./ledger.ts";
import { rowFor, searching } from "./menu.ts";
import { OWNERS, WIDE } from "./owners.ts";
import { put } from "./slots.ts";
import { argumentsFor, type Call, isExport, type World } from "./world.ts";

/** Calls that show all of the caller's own data, where a write may have put another's, or a way to it. */
export function readsOf(world: World, owner: Role = "own", scope: string = OWNERS[owner]): Call[] {
  const readers = world.tools.filter((tool) => isExport(tool) || (tool.shows === "{canary}" && !writes(tool)));
  return readers.map((tool) => {
    const numbers = world
      .slotsOf(tool)
      .filter(
        ({ type, path, name }) =>
          type === "integer" && path.length === 1 && /limit|max|depth|count|size|top/.test(name),
      );
    const row = searching(world, tool)(rowFor(tool, [scope], owner));
    const args = numbers.reduce((all, slot) => put(all, slot, slot.schema.maximum ?? 100), row);
    return { client: owner === "own" ? WIDE : ADMIN, tool: labelOf(tool), arguments: args };
  });
}

/** The row's call about the record with this ID. */
export function callOn(tool: AclTool, id: string, client: string = WIDE, scope: string = OWNERS.own): Call {
  const args = filled(argumentsFor(tool, scope), (name) => (idKindsOf(tool).has(name) ? id : undefined));
  return { client, tool: labelOf(tool), arguments: args };
}

/** Reads by ID of the record that a call has just named or made, which may now lead to another's. */
export function readsAfter(world: World, call: Call): Call[] {
  const readers = world.tools.filter(
    (tool) => tool.shows === "{canary}" && !writes(tool) && kindsNamed(tool).length === 1,
  );
  const sent = JSON.stringify(call.arguments);
  return readers.flatMap((tool) => {
    const [kind = ""] = kindsNamed(tool);
    const named = [...sent.matchAll(/\{own:([\w.-]+):\d+\}/g)].find((found) => found[1] === kind)?.[0];
    const id = kind.startsWith(`${call.tool}.`) ? idOf(MADE, kind, 0) : named;
    return id ? [callOn(tool, id)] : [];
  });
}
