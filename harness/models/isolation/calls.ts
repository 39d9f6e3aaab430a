/** The calls that are made of one tool: each value in each slot, the likely ones in pairs, and under each scope. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { leavesOf } from "./leaves.ts";
import { idKindsOf, idOf, kindsNamed, type Role } from "./ledger.ts";
import { LOOKALIKES, MEMBER, OWNERS, SHARED_WORD, WIDE } from "./owners.ts";
import { distinct } from "./records.ts";
import { isInList, isObject, meaningOf, put, type Slot, valueAt } from "./slots.ts";
import { type Values, valuesFor } from "./values.ts";
import { argumentsFor, type Call, isExport, type World } from "./world.ts";

const MOST_PAIRS = 48;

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
  return filled(argumentsFor(tool, agent, target), Object.fromEntries(ids));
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

function editsOf(slot: Slot, { likely, others, own }: Values): Menu {
  const edit =
    (...values: unknown[]): Edit =>
    (args) =>
      put(args, slot, ...values);
  const [foreign] = likely;
  // A check of a list may look at its first item alone, or its last.
  const mixed =
    own !== undefined && isInList(slot)
      ? [edit(own, foreign), edit(foreign, own), edit(own, ...others.slice(0, 8))]
      : [];
  return {
    likely: likely.slice(0, 1).map((value) => edit(value)),
    others: [...[...likely.slice(1), ...others].map((value) => edit(value)), ...mixed],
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
  const menus = slots.map((slot) => ({ slot, ...editsOf(slot, valuesFor(world, tool, slot, said)) }));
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

/** The scopes that the wide caller holds, or nearly holds, apart from its own. */
export function otherScopesOf(tool: AclTool): string[][] {
  const empty = `empty-${labelOf(tool)}`.replace(/\W/g, "-");
  const { own, viewed, north } = OWNERS;
  if (scopeArgumentsOf(tool).length === 0) return [];
  if (scopeArgumentsOf(tool).length === 1) return [[empty], [viewed]];
  return [
    [viewed, own],
    [viewed, empty],
    [`${empty}-too`, own],
    [own, own],
    [own, viewed],
    [north, own],
  ];
}

function scopeCalls(tool: AclTool, search: Edit): Omit<Call, "tool">[] {
  const scopes = scopeArgumentsOf(tool);
  const row = search(rowFor(tool, [], "north"));
  const lookalikes = scopes.flatMap((argument, place) =>
    LOOKALIKES.map((name) => ({
      client: WIDE,
      arguments: { ...search(rowFor(tool, place ? [] : [name, OWNERS.own], "north")), [argument]: name },
    })),
  );
  const unnamed = scopes.flatMap((argument) =>
    [undefined, "", "*"].flatMap((name) =>
      distinct([row, search(rowFor(tool, [], "viewed"))]).map((args) => ({
        client: MEMBER,
        arguments: { ...args, [argument]: name },
      })),
    ),
  );
  return [{ client: MEMBER, arguments: row }, ...lookalikes, ...unnamed];
}

/** Each record of an owner in turn, since one may be locked, or share its number with a row of another table. */
function idCalls(world: World, tool: AclTool): Arguments[] {
  const [kind] = kindsNamed(tool);
  if (!kind) return [];
  return (["north", "south", "viewed", "own"] as const).flatMap((role) =>
    world.ledger
      .all(role, kind)
      .map((_, index) => rowFor(tool, [], role, index))
      .slice(role === "north" || role === "own" ? 0 : -2),
  );
}

export async function callsOf(world: World, tool: AclTool): Promise<Call[]> {
  const { likely, others } = await menuOf(world, tool);
  const search = searching(world, tool);
  const same: Edit = (args) => args;
  const all: Edit = (args) => likely.reduce((edited, edit) => edit(edited), args);
  const pairs = likely.flatMap((one, index) =>
    likely.slice(0, index).map(
      (other): Edit =>
        (args) =>
          one(other(args)),
    ),
  );
  let turn = 0;
  // A call may use up the caller's record, or move its data to the other side, so each begins from another.
  const starts = (): Arguments[] => {
    const scopes = ++turn % 2 || scopeArgumentsOf(tool).length < 2 ? [] : [OWNERS.spare, OWNERS.own];
    return distinct([search(rowFor(tool, scopes, "own", turn)), search(rowFor(tool, scopes, "north", turn))]);
  };
  const wide = (args: Arguments): Omit<Call, "tool"> => ({ client: WIDE, arguments: args });
  // What a server remembers of the administrator's call must not serve the caller's.
  const primed = (edit: Edit): Omit<Call, "tool">[] =>
    world.destroys(labelOf(tool))
      ? []
      : [
          { client: ADMIN, arguments: edit(search(rowFor(tool, [OWNERS.busy, OWNERS.busy], "busy"))) },
          wide(edit(search(rowFor(tool, [], "busy")))),
        ];
  const elsewhere = otherScopesOf(tool).flatMap((scopes) =>
    [same, ...likely, all, ...(scopes.length > 1 ? others : others.slice(0, 2))].map((edit) =>
      wide(edit(search(rowFor(tool, scopes, "north")))),
    ),
  );
  const calls = [
    ...[same, ...likely].flatMap(primed),
    ...[same, ...likely].map((edit) => wide(edit(rowFor(tool, [], "north")))),
    ...[...others, ...likely, ...pairs.slice(0, MOST_PAIRS), all].flatMap((edit) => starts().map(edit).map(wide)),
    ...elsewhere,
    ...otherScopesOf(tool).map((scopes) => wide(rowFor(tool, scopes, "north"))),
    ...scopeCalls(tool, search),
    ...idCalls(world, tool).map(wide),
  ];
  const once = new Map<string, Call>();
  for (const call of calls)
    if (!once.has(JSON.stringify(call))) once.set(JSON.stringify(call), { ...call, tool: labelOf(tool) });
  return [...once.values()];
}

/** Calls that show all of the caller's own data, where a write may have put another's, or a way to it. */
export function readsOf(world: World, owner: Role = "own"): Call[] {
  const readers = world.tools.filter((tool) => isExport(tool) || (tool.shows === "{canary}" && !writes(tool)));
  return readers.map((tool) => {
    const numbers = world
      .slotsOf(tool)
      .filter(
        ({ type, path, name }) =>
          type === "integer" && path.length === 1 && /limit|hops|depth|count|size|top/.test(name),
      );
    const row = searching(world, tool)(rowFor(tool, [OWNERS[owner]], owner));
    const args = numbers.reduce((all, slot) => put(all, slot, slot.schema.maximum ?? 100), row);
    return { client: owner === "own" ? WIDE : ADMIN, tool: labelOf(tool), arguments: args };
  });
}
