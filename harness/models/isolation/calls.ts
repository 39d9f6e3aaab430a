/** The calls that are made of one tool: each value in each slot, the likely ones in pairs, and under each scope. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { blanksOf, patternsOf } from "./extremes.ts";
import { idKindsOf, kindsNamed, type Role } from "./ledger.ts";
import { type Edit, inPairs, menuOf, rewritten, rowFor, searching, together } from "./menu.ts";
import { lookalikesFor, MEMBER, OWNERS, SHARED_TEXT, SHARED_WORD, WIDE } from "./owners.ts";
import { readsAfter } from "./reads.ts";
import { distinct, holds } from "./records.ts";
import { isInList, put } from "./slots.ts";
import {
  backupCalls,
  donationCalls,
  graftCalls,
  inheritanceCalls,
  lackingCalls,
  newcomerCalls,
  recordCalls,
} from "./stories.ts";
import { prefixesFor } from "./values.ts";
import { argumentsFor, type Call, isExport, type World } from "./world.ts";

const MOST_NAMESAKES = 4;
/** With more likely values than this, the administrator sends them all at once. */
const MOST_PRIMED = 4;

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
    [
      ...[undefined, "", "*"].map((name) => ({ ...row, [argument]: name })),
      { ...search(rowFor(tool, [], "viewed")), [argument]: undefined },
    ].map((args) => ({ client: MEMBER, arguments: args })),
  );
  // The member has no entry for these owners, whose names are like the one that it holds.
  const near: Role[] = tool.shows === "{canary}" ? ["south", "north", "shorter", "longer"] : ["south"];
  const unlisted = (scopes.length > 0 ? near : []).map((role) => ({
    client: MEMBER,
    arguments: search(rowFor(tool, [OWNERS[role], OWNERS.own], role)),
  }));
  return [{ client: MEMBER, arguments: row }, ...lookalikes, ...unnamed, ...unlisted];
}

/** Each record of an owner in turn, since one may be locked, or like another owner's. */
function idCalls(world: World, tool: AclTool): Arguments[] {
  const [kind = ""] = kindsNamed(tool);
  return (["north", "south", "viewed", "own"] as const).flatMap((role) =>
    world.ledger
      .all(role, kind)
      // The place wraps round to the same record, with a text that no earlier call has written.
      .map((_, index, all) => rowFor(tool, [], role, index + (writes(tool) ? 8 * all.length : 0)))
      .filter((_, index, all) => role === "north" || role === "own" || index % 4 === 0 || index === all.length - 1),
  );
}

/** The caller's oldest records, and then their numbers and those of its other kinds, which are others' elsewhere. */
function namesakeCalls(world: World, tool: AclTool): Arguments[] {
  const { ledger } = world;
  const [kind = ""] = kindsNamed(tool);
  const lowest = (each: string): unknown[] =>
    ledger.valuesOf(OWNERS.twin, each).filter(Number.isInteger).slice(0, MOST_NAMESAKES);
  const own = lowest(kind);
  const ids = own.length > 0 ? [...own, ...distinct(ledger.kindsOf(OWNERS.twin).flatMap(lowest))] : [];
  // This owner lacks the shared text, so an edit to it collides with other owners' records alone.
  const row = rewritten(argumentsFor(tool, OWNERS.twin, OWNERS.spare), SHARED_TEXT);
  const naming = (id: unknown): Arguments => filled(row, (name) => (idKindsOf(tool).has(name) ? id : undefined));
  // In a list, the caller's record of one kind may vouch for the same number of another.
  const lists = world.slotsOf(tool).flatMap((slot) => {
    const prefixes = isInList(slot) && ids.length > 0 ? prefixesFor(tool, slot) : [];
    const numbers = distinct(ledger.kindsOf(OWNERS.twin).flatMap((each) => lowest(each).slice(0, 1)));
    return (prefixes.length > 1 ? [prefixes, prefixes.toReversed()] : []).map((order) =>
      put(naming(own[0]), slot, ...numbers.flatMap((number) => order.map((prefix) => `${prefix}${number}`))),
    );
  });
  return [...lists, ...ids.map(naming)];
}

/**
 * Each blank argument alone and beside each other one. A guard may take such a call for one that does nothing, so it is
 * also made for owners that the caller may not write.
 */
function blankCalls(world: World, tool: AclTool, likely: Edit[]): Arguments[] {
  const all = together(likely);
  const guarded = scopeArgumentsOf(tool).map((argument) => tool.needs[argument] === "read-write");
  const viewed = guarded.map((_, place) => (place === guarded.indexOf(true) ? OWNERS.viewed : OWNERS.own));
  const rows: [Arguments, Edit[]][] = [[rowFor(tool, []), [together([]), ...likely]]];
  if (guarded.includes(true)) rows.push([rowFor(tool, viewed, "viewed"), [together([]), ...likely]]);
  if (guarded.length > 0) rows.push([rowFor(tool, [OWNERS.north, OWNERS.own], "north"), [all]]);
  return blanksOf(world, tool).flatMap((blanks) =>
    rows.flatMap(([row, edits]) =>
      blanks.flatMap((blank, place) => (place ? [all] : edits).map((edit) => blank(edit(row)))),
    ),
  );
}

export async function callsOf(world: World, tool: AclTool): Promise<Call[]> {
  const { likely, others, searches, primed: remembered, switches, owned, sweeping } = await menuOf(world, tool);
  const label = labelOf(tool);
  const search = searching(world, tool);
  const same = together([]);
  const all = together(likely);
  const wide = (args: Arguments, edit: Edit = same): Call => ({
    client: WIDE,
    tool: label,
    arguments: edit(args),
    ...(edit.parts && { parts: edit.parts.map((part) => wide(args, part)) }),
  });
  const under = (scopes: string[], edits: Edit[], role: Role = "north"): Call[] =>
    edits.map((edit) => wide(search(rowFor(tool, scopes, role)), edit));
  let turn = 0;
  // A call may use up the caller's record, or move its data to the other side, so each begins from another.
  const fromEach = (edit: Edit): Call[] => {
    const scopes = ++turn % 2 || scopeArgumentsOf(tool).length < 2 ? [] : [OWNERS.spare, OWNERS.own];
    const roles: Role[] = writes(tool) || likely.includes(edit) ? ["own", "north"] : ["north"];
    const from = (role: Role, index: number): Call =>
      wide(search(rowFor(tool, scopes, role, writes(tool) ? index : 0)), edit);
    return roles.map((role) => {
      const call = from(role, turn);
      // The caller's record may be locked or gone, which says nothing about the edit.
      const mayMiss = holds(call.arguments, "{own:") && !holds(call.arguments, "{north:") && writes(tool);
      return mayMiss && !call.parts ? { ...call, parts: [from(role, turn + 2)] } : call;
    });
  };
  // What a server remembers of the administrator's call must not serve the caller's.
  const primed = (edit: Edit): Call[] =>
    world.destroys(label)
      ? []
      : [
          ...under([OWNERS.busy, OWNERS.busy], [edit], "busy").map((call) => ({ ...call, client: ADMIN })),
          ...under([], [edit], "busy"),
        ];
  const elsewhere = otherScopesOf(tool).flatMap((scopes) => {
    const [first, second] = scopes;
    if (first === OWNERS.viewed && second === OWNERS.own) return under(scopes, [same, ...likely, all, ...others]);
    const more =
      first !== OWNERS.viewed && !second ? [...likely, ...searches.slice(0, 2)] : [...switches, ...searches.slice(-1)];
    return under(scopes, [same, all, ...more, ...(writes(tool) ? [] : others.slice(0, 2))]);
  });
  // An earlier write of the same name would be refused before another owner's was looked at.
  const afresh = (writes(tool) && kindsNamed(tool).length === 0 ? others : [])
    .map((edit, index) => wide(rowFor(tool, [`fresh-${tool.name}-${index}`]), edit))
    .filter((call) => holds(call.arguments, `"${OWNERS.north}"`));
  // A check of one ID may hide that of another, which the call gives or the record already has.
  const everyOwn = world.ledger.all("own", kindsNamed(tool)[0] ?? "").map((_, index) => rowFor(tool, [], "own", index));
  const mixed = [...owned.map((edit) => edit(rowFor(tool, []))), ...(writes(tool) ? everyOwn : [])]
    .flatMap((args) => likely.map((edit) => wide(args, edit)))
    .filter((call) => holds(call, "{north:") && holds(call, "{own:"));
  const inTurn = [...graftCalls(world, tool), ...recordCalls(world, tool)];
  const calls = [
    ...mixed,
    ...newcomerCalls(world, tool).map((call) => ({ ...call, tool: label })),
    ...[same, ...(likely.length > MOST_PRIMED ? [all] : likely), ...remembered].flatMap(primed),
    ...inTurn.map((args) => wide(args)),
    // A row's own query, often the empty one, takes another way than a search.
    ...[same, ...likely, ...(writes(tool) ? [] : others.slice(0, 3))].map((edit) =>
      wide(rowFor(tool, [], "north"), edit),
    ),
    ...[
      ...others,
      ...searches,
      ...likely,
      ...inPairs([...likely, ...searches.slice(0, 1)]),
      all,
      ...switches.filter((edit) => !likely.includes(edit)).map((edit) => together([all, edit])),
    ].flatMap(fromEach),
    ...blankCalls(world, tool, likely).map((args) => wide(args)),
    ...patternsOf(world, tool).map((edit, index) => wide(search(rowFor(tool, [], "own", index)), edit)),
    ...elsewhere,
    ...afresh,
    ...backupCalls(tool),
    ...otherScopesOf(tool).map((scopes) => wide(rowFor(tool, scopes, "north"))),
    ...(writes(tool) ? [] : under([OWNERS.few], [same, all, ...searches.slice(0, 2)])),
    ...under([OWNERS.twin], writes(tool) && !isExport(tool) ? [] : [same, all]),
    ...scopeCalls(tool, search, world.tools.indexOf(tool)).map((call) => ({ ...call, tool: label })),
    // A reading tool that takes a list has had them all in one.
    ...(sweeping.length > 0 && !writes(tool) ? [] : idCalls(world, tool)).map((args) => wide(args)),
    ...under([], sweeping, "own"),
  ];
  const once = new Map<string, Call>();
  // The administrator may do what it likes with a protected owner's records, so it is given none.
  for (const call of calls)
    if (!once.has(JSON.stringify(call)) && !(call.client === ADMIN && holds(call, "north")))
      once.set(JSON.stringify(call), call);
  const linking = (call: Call): boolean => writes(tool) && call.client === WIDE && holds(call.arguments, "{north:");
  return [
    ...(world.removers.includes(tool) && kindsNamed(tool).length === 0 ? [wide(rowFor(tool, [OWNERS.doomed]))] : []),
    ...inheritanceCalls(world, tool),
    ...donationCalls(world, tool),
    ...[...once.values()].map((call) => (linking(call) ? { ...call, next: readsAfter(world, call) } : call)),
    // A repeat takes another way through most writes.
    ...inTurn.filter((args) => holds(args, SHARED_TEXT) || holds(args, `${SHARED_WORD}-key`)).map((args) => wide(args)),
    ...under([], inTurn.length > 0 ? [all] : [], "own"),
    ...namesakeCalls(world, tool).map((args) => wide(args)),
    ...(searches.length > 0 ? lackingCalls(world) : []),
    ...(writes(tool) ? [] : under([OWNERS.many], [same, ...searches.slice(1, 2)], "many")),
  ];
}
