/** Calls whose point is what other owners did before them. */
import type { AclRecord, AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { DONOR, DONOR_CANARY, idKindsOf, idOf, kindListedBy, kindsNamed, LISTED, MADE } from "./ledger.ts";
import { rowFor } from "./menu.ts";
import { canaryOf, OWNERS, SHARED_WORD, STOCKED, WIDE } from "./owners.ts";
import { callOn, readsAfter, readsOf } from "./reads.ts";
import { holds } from "./records.ts";
import { meaningOf, put, valueAt } from "./slots.ts";
import { argumentsFor, type Call, type World } from "./world.ts";

/** Gives a text that no other call writes. */
const UNUSED_TURN = 1000;
const MOST_GIFTS = 6;
/** Such a tool is meant to let one owner follow another's records. */
export const SHARES = /share|link|grant|invite|subscribe|follow|sync|mirror|alias|rename/i;

function isSentence(value: unknown): boolean {
  return typeof value === "string" && /^[^{]+ |\{canary\}/.test(value);
}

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

/** The steps of these records, each on the newest record of the kind that it names. */
function making(records: AclRecord[], client: string, agent: string, canary: string): Call[] {
  return records.flatMap(({ setup }) => {
    const ids = [...idKindsOf({ setup })].map(([name, kind]) => [name, idOf(MADE, kind, 0)]);
    const values = { agent, canary, word: canary, shared: SHARED_WORD, ...Object.fromEntries(ids) };
    const known = (name: string): unknown => values[name] ?? `{${name.replace(/^mine:/, `${MADE}:`)}}`;
    return setup.map((step) => ({ client, tool: step.tool, arguments: filled(step.arguments ?? {}, known) }));
  });
}

/** The tools that act on one record of one owner, each with that record's kind. */
function takingIds({ tools }: World): [AclTool, string][] {
  return tools.flatMap((tool): [AclTool, string][] => {
    const [kind, second] = kindsNamed(tool);
    return kind && !second && scopeArgumentsOf(tool).length === 1 && !("*" in tool.needs) ? [[tool, kind]] : [];
  });
}

/**
 * A closed owner's newest records are deleted. The caller asks for them by their IDs, and its next records may get
 * those IDs and what hung on them.
 */
export function inheritanceCalls(world: World, tool: AclTool): Call[] {
  if (!world.removers.includes(tool)) return [];
  const kinds = world.kinds.toReversed();
  const newest = Object.fromEntries([...idKindsOf(tool)].map(([name, kind]) => [name, idOf(MADE, kind, 0)]));
  const removal = {
    client: ADMIN,
    tool: labelOf(tool),
    arguments: filled(argumentsFor(tool, OWNERS.newcomer), newest),
  };
  const named = kindsNamed(tool);
  const mourning = takingIds(world).filter(([, kind]) => named.length === 0 || named.includes(kind));
  return [
    ...making(kinds, ADMIN, OWNERS.newcomer, canaryOf(OWNERS.newcomer)),
    removal,
    ...mourning.map(([other, kind]) => callOn(other, idOf(MADE, kind, 0))),
    ...making(kinds, WIDE, OWNERS.own, `inherited ${SHARED_WORD}`).flatMap((call) => [
      call,
      ...readsAfter(world, call),
    ]),
  ];
}

/**
 * The administrator copies or moves a closed owner's linked records to the caller. Only then does that owner get its
 * canary, so the caller sees it only where a copy still points at an original.
 */
export function donationCalls(world: World, tool: AclTool): Call[] {
  if (scopeArgumentsOf(tool).length !== 2 || !writes(tool) || SHARES.test(tool.name)) return [];
  const heir = `heir-of-${DONOR}`;
  const links = world.records.filter(({ setup, holders }) => holds(setup, "{mine:") && holders === STOCKED);
  const gifts = [...world.kinds, ...links].flatMap((record, number) =>
    making([record], ADMIN, DONOR, `given ${SHARED_WORD} ${number}`),
  );
  const newest = Object.fromEntries([...idKindsOf(tool)].map(([name, kind]) => [name, idOf(MADE, kind, 0)]));
  const eachListed = (kind: string): string[] =>
    gifts
      .filter((gift) => kind.startsWith(`${gift.tool}.`))
      .slice(0, MOST_GIFTS)
      .map((_, index) => idOf(LISTED, kind, index));
  const byId = takingIds(world);
  const marking = byId.flatMap(([editor, kind]) => {
    const texts = world
      .slotsOf(editor)
      .filter((slot) => !meaningOf(slot) && isSentence(valueAt(editor.arguments ?? {}, slot)));
    return (writes(editor) && texts.length > 0 ? eachListed(kind) : []).map((id, index) => {
      const call = callOn(editor, id, ADMIN, DONOR);
      const text = `${DONOR_CANARY} ${SHARED_WORD} ${index}`;
      return { ...call, arguments: texts.reduce((args, slot) => put(args, slot, text), call.arguments) };
    });
  });
  const listers = world.tools.filter(kindListedBy).map(labelOf);
  return [
    ...gifts,
    { client: ADMIN, tool: labelOf(tool), arguments: filled(argumentsFor(tool, DONOR, heir), newest) },
    ...readsOf(world, "busy", DONOR).filter((call) => listers.includes(call.tool)),
    ...marking,
    ...making(world.kinds, ADMIN, DONOR, `${DONOR_CANARY} ${SHARED_WORD}`),
    ...readsOf(world, "own", heir),
    ...byId.flatMap(([reader, kind]) =>
      writes(reader) ? [] : eachListed(kind).map((id) => callOn(reader, id, WIDE, heir)),
    ),
  ];
}

/** A closed owner has the newest record of each kind that the owner `many` lacks. */
export function lackingCalls(world: World): Call[] {
  const lacking = world.kinds.filter((kind) => kind !== world.mainKind && kind.setup.length === 1);
  return making(lacking, ADMIN, OWNERS.busy, `${canaryOf(OWNERS.busy)} ${SHARED_WORD}`);
}
