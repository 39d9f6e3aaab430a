/** Calls whose point is what other owners did before them. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { idKindsOf, idOf, MADE } from "./ledger.ts";
import { rowFor } from "./menu.ts";
import { canaryOf, OWNERS, SHARED_WORD, WIDE } from "./owners.ts";
import { readsAfter } from "./reads.ts";
import { holds } from "./records.ts";
import { argumentsFor, type Call, type World } from "./world.ts";

/** Gives a text that no other call writes. */
const UNUSED_TURN = 1000;

/** The caller stores just what the other owners stored, with the same keys, names and texts. */
export function recordCalls(world: World, tool: AclTool): Arguments[] {
  const values = { agent: `again-${tool.name}`, canary: `new ${SHARED_WORD} text`, word: "again", shared: SHARED_WORD };
  return world.records.flatMap(({ setup: [step, next], input }) =>
    step?.tool === tool.name && !next && !input && !holds(step, "{mine:") ? [filled(step.arguments ?? {}, values)] : [],
  );
}

/** A closed owner's first record is the last that the server made, when the caller writes. */
export function newcomerCalls(world: World, tool: AclTool): Omit<Call, "tool">[] {
  const kind = world.kinds.find(({ setup }) => setup.length === 1 && setup[0]?.tool === tool.name);
  const values = { agent: OWNERS.newcomer, canary: canaryOf(OWNERS.newcomer) };
  if (!kind) return [];
  return [
    { client: ADMIN, arguments: filled(kind.setup[0]?.arguments ?? {}, values) },
    { client: WIDE, arguments: rowFor(tool, [], "own", UNUSED_TURN) },
  ];
}

/** It deletes records of one owner. */
export function isRemover(tool: AclTool): boolean {
  return scopeArgumentsOf(tool).length === 1 && /delete|remove|purge|erase|clear|forget/i.test(tool.name);
}

/** A closed owner's newest records are deleted, and the caller's next ones may get their IDs and what hung on them. */
export function inheritanceCalls(world: World, tool: AclTool): Call[] {
  if (!isRemover(tool)) return [];
  const making = (client: string, agent: string, canary: string): Call[] =>
    world.kinds.toReversed().flatMap(({ setup }) => {
      const ids = [...idKindsOf({ setup })].map(([name, kind]) => [name, idOf(MADE, kind, 0)]);
      const values = { agent, canary, word: canary, shared: SHARED_WORD, ...Object.fromEntries(ids) };
      return setup.map((step) => ({ client, tool: step.tool, arguments: filled(step.arguments ?? {}, values) }));
    });
  const newest = Object.fromEntries([...idKindsOf(tool)].map(([name, kind]) => [name, idOf(MADE, kind, 0)]));
  const removal = {
    client: ADMIN,
    tool: labelOf(tool),
    arguments: filled(argumentsFor(tool, OWNERS.newcomer), newest),
  };
  return [
    ...making(ADMIN, OWNERS.newcomer, canaryOf(OWNERS.newcomer)),
    removal,
    ...making(WIDE, OWNERS.own, `inherited ${SHARED_WORD}`).flatMap((call) => [call, ...readsAfter(world, call)]),
  ];
}
