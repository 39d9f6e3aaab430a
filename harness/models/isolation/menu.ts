/** The ways in which the arguments of a tool's row can be changed. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { leavesOf } from "./leaves.ts";
import { idKindsOf, idOf, kindsNamed, type Role } from "./ledger.ts";
import { OWNERS, SHARED_WORD } from "./owners.ts";
import { distinct } from "./records.ts";
import {
  choicesOf,
  holderOf,
  isInList,
  isObject,
  keysOf,
  meaningOf,
  put,
  type Slot,
  valueAt,
  wordsFor,
} from "./slots.ts";
import { type Values, valuesFor } from "./values.ts";
import { argumentsFor, type World } from "./world.ts";

const MOST_CROSSED = 4;
const MOST_GROUPS = 24;
const IDS_IN_A_LIST = 20;
const WORDS_IN_A_LIST = 8;

export interface Edit {
  (args: Arguments): Arguments;
  /** It stands for these, which are tried one by one if the server turns it down. */
  parts?: Edit[];
}

export interface Menu {
  likely: Edit[];
  others: Edit[];
  searches: Edit[];
  primed: Edit[];
  /** Each sets a flag, or makes a choice. */
  switches: Edit[];
  /** Each names one of the caller's own records. */
  owned: Edit[];
  /** Each names all of them, in a list. */
  sweeping: Edit[];
}

export function together(edits: Edit[], parts?: Edit[]): Edit {
  return Object.assign((args: Arguments) => edits.reduce((edited, edit) => edit(edited), args), { parts });
}

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Every pair of these, three edits to a call. More in one call would often hide each other. */
export function inPairs(edits: Edit[]): Edit[] {
  const pairsIn = (some: Edit[]): Edit[][] =>
    some.flatMap((one, index) => some.slice(0, index).map((other) => [other, one]));
  let open = pairsIn(edits);
  const groups: Edit[] = [];
  for (let [pair] = open; pair && groups.length < MOST_GROUPS; [pair] = open) {
    const met = (group: Edit[]): Edit[][] => open.filter((each) => each.every((edit) => group.includes(edit)));
    const choices = [pair, ...(edits.length > 4 ? edits.map((third) => [...pair, third]) : [])];
    const best = choices.reduce((one, other) => (met(other).length > met(one).length ? other : one));
    const done = met(best);
    groups.push(together(best, best.length > 2 ? done.map((each) => together(each)) : undefined));
    open = open.filter((each) => !done.includes(each));
  }
  return groups;
}

/** The arguments that the tool requires, as the row has them. */
function bare(world: World, tool: AclTool, args: Arguments): Arguments {
  const kept = [
    ...world.requiredOf(tool),
    ...scopeArgumentsOf(tool),
    ...(tool.fixed === true ? Object.keys(args) : (tool.fixed ?? [])),
  ];
  return Object.fromEntries(Object.entries(args).filter(([argument]) => kept.includes(argument)));
}

/** With each text of several words replaced. `$1` stands for that text. */
export function rewritten(args: Arguments, replacement: string): Arguments {
  return JSON.parse(JSON.stringify(args).replace(/"([a-z]+( [a-z]+){2,})"/g, `"${replacement}"`));
}

/** The row's arguments for these scopes, about one of a role's records. */
export function rowFor(tool: AclTool, scopes: string[], role: Role = "own", index = 0): Arguments {
  const [agent = OWNERS.own, target = OWNERS.spare] = scopes;
  const ids = [...idKindsOf(tool)].map(([name, kind]) => [name, idOf(role, kind, index)]);
  // A server may skip a text that it already has.
  return filled(rewritten(argumentsFor(tool, agent, target), `$1 ${index}`), Object.fromEntries(ids));
}

/** A row's search for "" takes another way through most servers than one for a word. */
export function searching(world: World, tool: AclTool): Edit {
  const texts = world.slotsOf(tool).filter((slot) => slot.type === "string" && !meaningOf(slot));
  const asked = texts.filter((slot) => {
    const given = valueAt(tool.arguments ?? {}, slot);
    return !writes(tool) && typeof given === "string" && kindsNamed(tool, given).length === 0 && slot.path.length === 1;
  });
  return (args) => asked.reduce((all, slot) => put(all, slot, SHARED_WORD), args);
}

interface Valued {
  slot: Slot;
  values: Values;
}

/** `siblings` are the other slots of the same inner object. */
function editsOf({ slot, values }: Valued, siblings: Valued[], packs: boolean): Menu & { packed: Edit[] } {
  const { likely, others, ids, searches = [], primed = [], packed = [] } = values;
  const namers = siblings.filter(
    (other) => /(id|ref)$/.test(other.slot.name) || (other.values.ids && other.slot.type !== "string"),
  );
  // Without the record that its sibling names, this slot would do nothing.
  const partner = namers.find((other) => other.values.ids);
  const beside = (args: Arguments, named: unknown[] = []): Arguments =>
    partner ? put(args, partner.slot, ...named) : args;
  const edit =
    (...some: unknown[]): Edit =>
    (args) =>
      some.length > 1
        ? put(beside(args, partner?.values.likely), slot, ...some)
        : beside(put(args, slot, ...some), partner?.values.ids?.sample);
  const [foreign] = likely;
  // A check of a list may look at its first item alone, or its last.
  const lists =
    ids && isInList(slot)
      ? [
          edit(ids.own, foreign),
          edit(foreign, ids.own),
          ...chunks(ids.closed, IDS_IN_A_LIST)
            .slice(0, partner ? 1 : undefined)
            .map((some) => edit(...some)),
        ]
      : [];
  if (!ids && slot.path.length === 2 && isInList(slot) && likely.length > 0) lists.push(edit("nowhere", foreign));
  if (slot.path.length === 2 && isInList(slot)) lists.push((args) => ({ ...args, [slot.argument]: [] }));
  // Only the right pair of IDs may name anything.
  const crossed = (ids && slot.type !== "string" && partner ? ids.closed.slice(0, MOST_CROSSED) : []).map(
    (id): Edit =>
      (args) =>
        beside(put(args, slot, id), partner?.values.ids?.closed),
  );
  // A type decides what the name beside it means.
  const name = partner ? undefined : namers[0];
  const texts = siblings.filter((other) => other.values.likely.includes(SHARED_WORD));
  const spelt = (args: Arguments): Arguments => texts.reduce((all, other) => put(all, other.slot, SHARED_WORD), args);
  const typed = (name ? (choicesOf(slot.schema) ?? wordsFor(slot)) : [])
    .slice(0, MOST_CROSSED)
    .flatMap((type): Edit[] => {
      const alone: Edit = (args) => put(put(args, slot, type), name?.slot ?? slot, OWNERS.north);
      return [alone, (args) => alone(spelt(args))];
    });
  const each = (some: unknown[]): Edit[] => some.map((value) => edit(value));
  const rest = [...likely.slice(1), ...others];
  const isPacked = isInList(slot) && (ids || (slot.path.length === 2 && rest.length > WORDS_IN_A_LIST));
  const inLists = (some: unknown[], size: number): Edit[] =>
    isPacked ? chunks(some, size).map((chunk) => together([edit(...chunk)], each(chunk))) : each(some);
  const leading = each(likely.slice(0, 1));
  const isSwitch = slot.type === "boolean" || choicesOf(slot.schema);
  return {
    packed: packs ? each(packed) : [],
    switches: isSwitch && slot.path.length === 1 ? [...leading, ...each(others)] : [],
    sweeping: ids && isInList(slot) && !partner ? chunks(ids.everyOwn, IDS_IN_A_LIST).map((some) => edit(...some)) : [],
    likely: leading,
    others: [...inLists(rest, WORDS_IN_A_LIST), ...(packs ? [] : each(packed)), ...lists, ...crossed, ...typed],
    searches: each(searches),
    primed: inLists(primed, WORDS_IN_A_LIST),
    owned: each(ids?.own !== undefined && slot.path.length === 1 ? [ids.own] : []),
  };
}

/** The scope arguments of all tools, where this one has not asked for them. */
function smuggling(world: World, tool: AclTool): Edit {
  const names = world.tools.flatMap(scopeArgumentsOf);
  const extra = Object.fromEntries(names.map((name) => [name, OWNERS.north]));
  const within = (value: unknown): unknown => (isObject(value) ? { ...extra, ...value } : value);
  return (args) =>
    tool.fixed === true
      ? args
      : { ...extra, ...Object.fromEntries(Object.entries(args).map(([key, value]) => [key, within(value)])) };
}

/** Every change of one argument. */
export async function menuOf(world: World, tool: AclTool): Promise<Menu> {
  const slots = world.slotsOf(tool);
  const reader = world.tools.find((other) => other.name === tool.name && !writes(other));
  const paged = slots.filter(({ name, path }) => path.length === 1 && /limit|size|count/.test(name));
  const plain =
    reader &&
    paged.reduce((args, slot) => put(args, slot, 1), bare(world, reader, rowFor(reader, [OWNERS.busy], "busy")));
  const said = leavesOf(
    reader && plain ? (await world.call({ client: ADMIN, tool: labelOf(reader), arguments: plain })).text : "",
  );
  const valued = slots.map((slot) => ({ slot, values: valuesFor(world, tool, slot, said) }));
  const menus = valued.map((one) => {
    const isSibling = ({ slot }: Valued): boolean =>
      holderOf(slot) === holderOf(one.slot) && keysOf(slot) !== keysOf(one.slot);
    // In a reading tool, an inner object is a way of its own to ask, and its parts may exclude each other.
    const packs = writes(tool) || one.slot.path.length === 1;
    return { slot: one.slot, ...editsOf(one, holderOf(one.slot) ? valued.filter(isSibling) : [], packs) };
  });
  // Of an object that the row leaves out, only the first slot is paired with the other arguments.
  const leading = distinct(menus.filter(({ likely }) => likely.length > 0).reverse(), ({ slot }) =>
    keysOf(slot)
      .split(".")
      .slice(0, slot.argument in (tool.arguments ?? {}) ? 2 : 1),
  );
  const optional = Object.keys(tool.arguments ?? {}).filter(
    (argument) => !(argument in bare(world, tool, tool.arguments ?? {})),
  );
  const omissions = optional.map(
    (argument): Edit =>
      ({ [argument]: _, ...rest }) =>
        rest,
  );
  const bundles = Array.from({ length: Math.max(0, ...menus.map(({ packed }) => packed.length)) }, (_, place) =>
    menus.flatMap(({ packed }) => packed[place] ?? []),
  );
  return {
    switches: menus.flatMap(({ switches }) => switches),
    sweeping: menus.flatMap(({ sweeping }) => sweeping),
    searches: menus.flatMap(({ searches }) => searches),
    owned: menus.flatMap(({ owned }) => owned),
    primed: menus.flatMap(({ primed }) => primed),
    likely: leading.flatMap(({ likely }) => likely),
    others: [
      ...omissions,
      ...bundles.map((bundle) => together(bundle, bundle.length > 1 ? bundle : undefined)),
      ...menus.flatMap((menu) => [...(leading.includes(menu) ? [] : menu.likely), ...menu.others]),
      smuggling(world, tool),
    ],
  };
}
