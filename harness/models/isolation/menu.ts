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
import { isInList, isObject, keysOf, meaningOf, put, type Slot, valueAt } from "./slots.ts";
import { type Values, valuesFor } from "./values.ts";
import { argumentsFor, type World } from "./world.ts";

const MOST_CROSSED = 6;

export type Edit = (args: Arguments) => Arguments;

export interface Menu {
  likely: Edit[];
  others: Edit[];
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

/** The row's arguments for these scopes, about one of a role's records. */
export function rowFor(tool: AclTool, scopes: string[], role: Role = "own", index = 0): Arguments {
  const [agent = OWNERS.own, target = OWNERS.spare] = scopes;
  const ids = [...idKindsOf(tool)].map(([name, kind]) => [name, idOf(role, kind, index)]);
  // A server may skip a text that it already has.
  const fresh = JSON.stringify(argumentsFor(tool, agent, target)).replace(/"([a-z]+( [a-z]+){2,})"/g, `"$1 ${index}"`);
  return filled(JSON.parse(fresh), Object.fromEntries(ids));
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

/** `partner` is a slot of the same inner object that names a record, without which this one would do nothing. */
function editsOf(slot: Slot, { likely, others, ids }: Values, partner?: { slot: Slot; values: Values }): Menu {
  const edit =
    (...values: unknown[]): Edit =>
    (args) =>
      put(partner ? put(args, partner.slot, partner.values.likely[0]) : args, slot, ...values);
  const [foreign] = likely;
  // A check of a list may look at its first item alone, or its last.
  const lists = ids && isInList(slot) ? [edit(ids.own, foreign), edit(foreign, ids.own), edit(...ids.closed)] : [];
  // Only the right pair of IDs may name anything.
  const crossed = (ids && slot.type !== "string" && partner?.values.ids ? ids.closed.slice(0, MOST_CROSSED) : []).map(
    (id): Edit =>
      (args) =>
        put(put(args, slot, id), partner?.slot ?? slot, ...(partner?.values.ids?.closed ?? [])),
  );
  return {
    likely: likely.slice(0, 1).map((value) => edit(value)),
    others: [...[...likely.slice(1), ...others].map((value) => edit(value)), ...lists, ...crossed],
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
  const holderOf = (slot: Slot): string => keysOf(slot).replace(/\.?[^.]*$/, "");
  const menus = valued.map(({ slot, values }) => {
    const partner = valued.find(
      (other) =>
        other.values.ids &&
        holderOf(slot) &&
        holderOf(other.slot) === holderOf(slot) &&
        keysOf(other.slot) !== keysOf(slot) &&
        (other.slot.type !== "string" || /(id|ref)$/.test(other.slot.name)),
    );
    return { slot, ...editsOf(slot, values, partner) };
  });
  // Within one argument, only the first likely value is paired with those of the other arguments.
  const leading = distinct(menus.filter(({ likely }) => likely.length > 0).reverse(), ({ slot }) => slot.argument);
  const optional = Object.keys(tool.arguments ?? {}).filter(
    (argument) => !(argument in bare(world, tool, tool.arguments ?? {})),
  );
  const omissions = optional.map(
    (argument): Edit =>
      ({ [argument]: _, ...rest }) =>
        rest,
  );
  return {
    likely: leading.flatMap(({ likely }) => likely),
    others: [
      ...omissions,
      ...menus.flatMap((menu) => [...(leading.includes(menu) ? [] : menu.likely), ...menu.others]),
      smuggling(world, tool),
    ],
  };
}
