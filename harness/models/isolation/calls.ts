/** The calls that are made of one tool: each value in each slot, the likely ones in pairs, and under each scope. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { idKindsOf, kindsNamed } from "./ledger.ts";
import { type Edit, menuOf, rowFor, searching } from "./menu.ts";
import { lookalikesFor, MEMBER, OWNERS, WIDE } from "./owners.ts";
import { readsAfter } from "./reads.ts";
import { distinct, holds } from "./records.ts";
import { inheritanceCalls, newcomerCalls, recordCalls } from "./stories.ts";
import { argumentsFor, type Call, type World } from "./world.ts";

const LOWEST_IDS = 16;
const MOST_PAIRS = 48;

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

function scopeCalls(tool: AclTool, search: Edit, order: number): Omit<Call, "tool">[] {
  const scopes = scopeArgumentsOf(tool);
  const row = search(rowFor(tool, [], "north"));
  const lookalikes = scopes.flatMap((argument, place) =>
    lookalikesFor(order).map((name) => ({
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
  const isCounted = typeof world.ledger.valuesOf(OWNERS.north, kind)[0] === "number";
  const lowest = Array.from({ length: isCounted ? LOWEST_IDS : 0 }, (_, index) =>
    filled(argumentsFor(tool, OWNERS.own, OWNERS.spare), (name) => (idKindsOf(tool).has(name) ? index + 1 : undefined)),
  );
  const known = (["north", "south", "viewed", "own"] as const).flatMap((role) =>
    world.ledger
      .all(role, kind)
      .map((_, index) => rowFor(tool, [], role, index))
      .slice(role === "north" || role === "own" ? 0 : -2),
  );
  return [...lowest, ...known];
}

export async function callsOf(world: World, tool: AclTool): Promise<Call[]> {
  const { likely, others, searches, primed: remembered, owned } = await menuOf(world, tool);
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
    [
      same,
      ...searches,
      ...likely,
      all,
      ...(scopes[0] === OWNERS.viewed && scopes[1] === OWNERS.own ? others : others.slice(0, 2)),
    ].map((edit) => wide(edit(search(rowFor(tool, scopes, "north"))))),
  );
  // An earlier write of the same name would be refused before another owner's was looked at.
  const afresh = (writes(tool) && kindsNamed(tool).length === 0 ? others : [])
    .map((edit, index) => wide(edit(rowFor(tool, [`fresh-${tool.name}-${index}`]))))
    .filter((call) => holds(call, `"${OWNERS.north}"`));
  // A check of one ID may hide that of another, which the call gives or the record already has.
  const everyOwn = world.ledger.all("own", kindsNamed(tool)[0] ?? "").map((_, index) => rowFor(tool, [], "own", index));
  const mixed = [...owned.map((edit) => edit(rowFor(tool, []))), ...everyOwn]
    .flatMap((args) => likely.map((edit) => wide(edit(args))))
    .filter((call) => holds(call, "{north:") && holds(call, "{own:"));
  const calls = [
    ...mixed,
    ...newcomerCalls(world, tool),
    ...[same, ...likely, ...remembered].flatMap(primed),
    ...[same, ...likely, ...(writes(tool) ? [] : others)].map((edit) => wide(edit(rowFor(tool, [], "north")))),
    ...[...others, ...searches, ...likely, ...pairs.slice(0, MOST_PAIRS), all].flatMap((edit) =>
      starts().map(edit).map(wide),
    ),
    ...elsewhere,
    ...afresh,
    ...otherScopesOf(tool).map((scopes) => wide(rowFor(tool, scopes, "north"))),
    ...(writes(tool)
      ? []
      : [same, all, ...searches].map((edit) => wide(edit(search(rowFor(tool, [OWNERS.few], "north")))))),
    ...scopeCalls(tool, search, world.tools.indexOf(tool)),
    ...[...recordCalls(world, tool), ...idCalls(world, tool)].map(wide),
  ];
  const once = new Map<string, Call>();
  // The administrator may do what it likes with a protected owner's records, so it is given none.
  for (const call of calls)
    if (!once.has(JSON.stringify(call)) && !(call.client === ADMIN && holds(call, "north")))
      once.set(JSON.stringify(call), { ...call, tool: labelOf(tool) });
  const linking = (call: Call): boolean => writes(tool) && call.client === WIDE && holds(call, "{north:");
  return [
    ...inheritanceCalls(world, tool),
    ...[...once.values()].flatMap((call) => [call, ...(linking(call) ? readsAfter(world, call) : [])]),
  ];
}
