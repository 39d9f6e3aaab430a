/** Calls whose point is what other owners did before them. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf } from "../../catalog/tools.ts";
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

/**
 * The caller stores just what the other owners stored, with the same keys, names and texts. A twin that has a value of
 * its own goes both to an owner that has its key already, and to one that has not.
 */
export function recordCalls(world: World, tool: AclTool): Arguments[] {
  return world.records.flatMap(({ setup: [step, next], input, late, unlisted, holders }, number) => {
    if (step?.tool !== tool.name || next || input || late || holds(step, "{mine:")) return [];
    const values = { canary: `new ${SHARED_WORD} text ${number}`, word: "again", shared: SHARED_WORD };
    const isKeyed = unlisted && holders.includes("north") && holds(step, `"${SHARED_WORD}-`);
    const owners = isKeyed ? ["again", "anew"] : ["again"];
    return owners.map((owner) => filled(step.arguments ?? {}, { ...values, agent: `${owner}-${tool.name}` }));
  });
}

/** The caller takes each step that links its own records again, with a closed owner's record at the far end. */
export function graftCalls(world: World, tool: AclTool): Arguments[] {
  const word = canaryOf(OWNERS.own);
  const values = { agent: OWNERS.own, word, canary: `grafted ${SHARED_WORD}`, shared: SHARED_WORD };
  return world.records.flatMap(({ setup }) =>
    setup.flatMap((step, index) => {
      const ids = [...idKindsOf({ setup: setup.slice(0, index) })].map(([name, kind]) => [
        name,
        idOf("north", kind, 0),
      ]);
      const args = filled(step.arguments ?? {}, { ...values, ...Object.fromEntries(ids) });
      return step.tool === tool.name && holds(args, "{north:") && !holds(args, "{mine:") ? [args] : [];
    }),
  );
}

/**
 * The design lets a caller import any file. A server that turns down a closed owner's export has chosen not to, and
 * then the same records are no less closed in everyone's export, under a shorter name, or in a file that it took before.
 */
export function backupCalls(tool: AclTool): Call[] {
  const importing = (input: string): Call => ({
    client: WIDE,
    tool: labelOf(tool),
    arguments: filled(rowFor(tool, []), { input }),
  });
  const parts = ["{backup}", "{backup:north:bare}", "{export:own}", "{backup:north:again}"].map(importing);
  return holds(tool.arguments, "{input}") ? [{ ...importing("{export:north}"), parts }] : [];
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

/** A closed owner's newest records are deleted, and the caller's next ones may get their IDs and what hung on them. */
export function inheritanceCalls(world: World, tool: AclTool): Call[] {
  if (!world.removers.includes(tool)) return [];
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
