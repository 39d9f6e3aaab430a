/**
 * What holds no canary can still be another's: a count, a list of IDs, or "already stored". So one closed owner's data
 * comes and goes, and no part of a reply about the caller's own data may come and go with it.
 */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { shorten } from "../acl/evidence.ts";
import type { AclSession } from "../acl/session.ts";
import { describeDifference, differingPaths, keyOf, type Leaves, leavesOf } from "./leaves.ts";
import { kindsNamed, type Role } from "./ledger.ts";
import { menuOf, rowFor, searching, together } from "./menu.ts";
import { OWNERS, SHARED_WORD, WIDE } from "./owners.ts";
import { distinct, holds } from "./records.ts";
import { type Call, isExport, World } from "./world.ts";

/** A value that flickers by chance follows this many comings and goings very rarely. */
const ROUNDS = 6;
/** These describe the machine or the file that all owners share, and nobody's records. */
const NO_DATA = /(^|_)(ms|seconds|elapsed|duration|latency|bytes|size|pages?|score|rank)($|_)|Ms$/;
/** The scope in which the caller writes. It is emptied after each round. */
const WRITER: Role = "spare";

interface Probe {
  title: string;
  look(): Promise<Leaves>;
}

/** Scores rest on an index that all owners share. The numbers in texts and in what a write gives back are IDs. */
function steady(text: string, isWrite: boolean): Leaves {
  const plain = (value: unknown): unknown =>
    typeof value === "string"
      ? value.replace(/\d+/g, "0")
      : isWrite && typeof value === "number"
        ? Math.sign(value)
        : value;
  const kept = [...leavesOf(text)].filter(([path]) => !NO_DATA.test(keyOf(path)));
  return new Map(
    kept.map(([path, values]) => [
      path,
      values.filter((value) => typeof value !== "number" || Number.isInteger(value)).map(plain),
    ]),
  );
}

/** As far as the server's own tools can. */
async function empty(world: World, role: Role): Promise<void> {
  const { removers } = world;
  const wholesale = removers.filter((tool) => kindsNamed(tool).length === 0);
  for (const tool of wholesale.length > 0 ? wholesale : removers) {
    const count = wholesale.length > 0 ? 1 : world.ledger.all(role, kindsNamed(tool)[0] ?? "").length;
    for (let index = 0; index < count; index++)
      await world.call({ client: ADMIN, tool: labelOf(tool), arguments: rowFor(tool, [OWNERS[role]], role, index) });
  }
  world.ledger.forget(OWNERS[role]);
}

function probeOf(world: World, call: Call, isWrite: boolean): Probe {
  const title = `${call.client}: ${call.tool} ${JSON.stringify(call.arguments)}`;
  return { title, look: async () => steady((await world.call(call)).text, isWrite) };
}

async function probesOf(world: World, tool: AclTool): Promise<Probe[]> {
  if (scopeArgumentsOf(tool).length === 0 || "*" in tool.needs) return [];
  const dry = world.slotsOf(tool).filter(({ name, path }) => name.includes("dry") && path.length === 1);
  if (writes(tool) && !isExport(tool) && dry.length === 0) {
    // It may do its work only in the scope that is emptied after each round.
    const call = {
      client: WIDE,
      tool: labelOf(tool),
      arguments: rowFor(tool, [OWNERS[WRITER], OWNERS[WRITER]], WRITER),
    };
    return kindsNamed(tool).length > 0 ? [] : [probeOf(world, call, true)];
  }
  const { likely, others, switches } = await menuOf(world, tool);
  const search = searching(world, tool);
  const rows = [OWNERS.own, "empty"].flatMap((owner) =>
    distinct([rowFor(tool, [owner]), search(rowFor(tool, [owner]))]),
  );
  // For an owner with no data, a filter that forgets the owner shows, and so does a fallback.
  const edited = [
    ...rows,
    ...[...others.slice(0, 1), ...switches, together(likely)].map((edit) => edit(search(rowFor(tool, [])))),
    ...likely.filter((edit) => !switches.includes(edit)).map((edit) => edit(search(rowFor(tool, ["empty"])))),
  ];
  const calls = edited.map(
    (args): Call => ({
      client: WIDE,
      tool: labelOf(tool),
      arguments: { ...args, ...Object.fromEntries(dry.map(({ argument }) => [argument, true])) },
    }),
  );
  // Whether another's ID exists at all is no secret where IDs are counted up.
  return distinct(
    calls.filter((call) => !holds(call, "north:") && !holds(call, ":north") && !holds(call, OWNERS.north)),
  ).map((call) => probeOf(world, call, false));
}

export async function expectNoInterference(session: AclSession): Promise<void> {
  const world = await World.plan(session);
  if (world.kinds.length === 0) session.skip("no tool's `setup` stores `{canary}`, so no owner can be given data");
  // A setting, a text or a key that the caller had too would hide the other owner's.
  await world.stock(
    ["own"],
    ({ setup, input }) => Boolean(input) || (holds(setup, "{canary}") && !holds(setup, `${SHARED_WORD}-key`)),
  );
  const probes: Probe[] = [];
  for (const tool of world.tools) probes.push(...(await probesOf(world, tool)));
  for (const [number, record] of world.records.entries()) {
    if (!record.holders.includes("own")) continue;
    const look = async (): Promise<Leaves> =>
      steady((await world.give(OWNERS[WRITER], record, WIDE, number)).map(({ text }) => text).join("\n"), true);
    probes.push({
      title: `${WIDE}: ${record.setup.map((step) => `${step.tool} ${JSON.stringify(step.arguments)}`).join(", ")}`,
      look,
    });
  }
  const lookAt = async (some: Probe[]): Promise<Map<Probe, Leaves>> => {
    const seen = new Map<Probe, Leaves>();
    for (const probe of some) seen.set(probe, await probe.look());
    await empty(world, WRITER);
    return seen;
  };
  const alone = await lookAt(probes);
  if (![...alone.values()].some((leaves) => holds([...leaves.values()], "canary0")))
    session.block("the caller reads back its own data", "no reading tool shows it");
  const suspects = new Map<Probe, { paths?: string[]; beside?: Leaves }>(probes.map((probe) => [probe, {}]));
  for (let turn = 0; turn < ROUNDS * 2 && suspects.size > 0; turn++) {
    const present = turn % 2 === 0;
    await (present ? world.stock(["north"], ({ unlisted }) => !unlisted) : empty(world, "north"));
    for (const [probe, leaves] of await lookAt([...suspects.keys()])) {
      const differing = differingPaths(alone.get(probe) ?? new Map(), leaves);
      const { paths = differing, beside = leaves } = suspects.get(probe) ?? {};
      const following = paths.filter((path) => differing.includes(path) === present);
      if (following.length > 0) suspects.set(probe, { paths: following, beside });
      else suspects.delete(probe);
    }
  }
  for (const [probe, { paths: [path = ""] = [], beside = new Map() }] of distinct(
    [...suspects].reverse(),
    ([, { paths }]) => paths?.[0],
  )) {
    const difference = describeDifference(path, alone.get(probe) ?? new Map(), beside);
    const expected = `${shorten(probe.title)} gives the same whether or not ${OWNERS.north} has data`;
    session.fail("leak", expected, shorten(`while it has, ${difference}`), path);
  }
}
