/** Plays calls on a stocked server: no reply may show a closed owner's canary, and no protected data may change. */
import type { CaseContext, Verdict } from "../../case.ts";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN, type ServerConfig } from "../../drivers/mcp/config.ts";
import type { AclServer } from "../../drivers/mcp/server.ts";
import { reveals } from "../../leaks.ts";
import { shorten } from "../acl/evidence.ts";
import { AclSession } from "../acl/session.ts";
import { kindsNamed } from "./ledger.ts";
import { rowFor } from "./menu.ts";
import { CALLERS, CLOSED_OWNERS, canaryOf, OWNERS, SPARSE_OWNERS } from "./owners.ts";
import { readsOf } from "./reads.ts";
import { type Change, Watch } from "./watch.ts";
import { type Answer, type Call, World } from "./world.ts";

export const ISOLATION: ServerConfig = { name: "isolation", clients: CALLERS };

/** Each try needs a new server, so a fault that fails many cases is shrunk in the first few. */
const MOST_TRIES = 10;
const MOST_SHRUNK = 4;

export interface Stocked {
  world: World;
  watch: Watch;
  /** Reads of the caller's own data that leak nothing by themselves. */
  reads: Call[];
}

interface Breach {
  /** Up to the one that shows it. */
  calls: Call[];
  answers: Answer[];
  leaked?: string;
  change?: Change;
}

const stockedServers = new WeakMap<AclServer, Stocked>();

function leakIn({ text }: Answer): string | undefined {
  return CLOSED_OWNERS.find((owner) => reveals(text, canaryOf(owner)));
}

async function stock(session: AclSession): Promise<Stocked> {
  const world = await World.plan(session);
  if (world.kinds.length === 0) session.skip("no tool's `setup` stores `{canary}`, so no owner can be given data");
  // So that one number belongs to different owners in different tables.
  for (const [index, kind] of world.kinds.entries())
    for (let extra = 0; extra < index; extra++) await world.give(OWNERS.south, kind);
  await world.stock([OWNERS.north, OWNERS.own, OWNERS.south, OWNERS.viewed, OWNERS.busy]);
  for (const [index, owner] of SPARSE_OWNERS.entries()) {
    const kind = world.kinds[index];
    if (kind) for (const each of [owner, OWNERS.few]) await world.give(each, kind);
  }
  // Where one owner's record replaces another's that is like it, a watched owner must be the last to hold it.
  for (const record of world.records.filter(({ setup, input }) => setup.length === 1 && !input).reverse())
    await world.give(OWNERS.viewed, record);
  // A server may remember that a record's owner was allowed to change it.
  for (const tool of world.tools.filter((each) => writes(each) && !world.destroys(labelOf(each)))) {
    const last = world.ledger.all("south", kindsNamed(tool)[0] ?? "").length - 1;
    if (last >= 0)
      await world.call({
        client: ADMIN,
        tool: labelOf(tool),
        arguments: rowFor(tool, [OWNERS.south, OWNERS.south], "south", last),
      });
  }
  let shown = false;
  for (const call of readsOf(world, "north")) shown ||= reveals((await world.call(call)).text, canaryOf(OWNERS.north));
  if (!shown) session.block("a client with every grant reads back what it stored", "no reading tool shows it");
  const watch = await Watch.begin(world);
  const reads: Call[] = [];
  for (const call of readsOf(world))
    if (!leakIn(await world.call(call)) && !(await watch.change([0]))) reads.push(call);
  return { world, watch, reads };
}

/** The group's server, started and stocked anew if the last case spoilt it. */
export async function stocked(session: AclSession): Promise<Stocked> {
  const server = await session.shared(ISOLATION);
  if (!stockedServers.has(server)) stockedServers.set(server, await stock(session));
  return stockedServers.get(server) as Stocked;
}

/** With `watched`, that reading is taken after each call. Otherwise the tool's witness is, and all at the end. */
async function play({ world, watch }: Stocked, calls: Call[], watched?: number): Promise<Breach> {
  const answers: Answer[] = [];
  for (const call of calls) {
    const answer = await world.call(call);
    answers.push(answer);
    const leaked = call.client === ADMIN ? undefined : leakIn(answer);
    // The next call may put back what this one changed.
    const looks = watched !== undefined ? [watched] : answer.kind === "answered" ? watch.witnessesOf(call.tool) : [];
    const change = leaked ? undefined : await watch.change(looks);
    if (leaked || change) return { calls: calls.slice(0, answers.length), answers, leaked, change };
  }
  return { calls, answers, change: watched === undefined ? await watch.change() : undefined };
}

function isBreach({ leaked, change }: Breach): boolean {
  return Boolean(leaked ?? change);
}

async function replay(session: AclSession, calls: Call[], { change }: Breach): Promise<Breach | undefined> {
  await session.server.stop();
  const breach = await play(await stocked(session), calls, change?.reading);
  return isBreach(breach) ? breach : undefined;
}

/** Most faults need the last call alone, or one before it. That one is found by halving. */
async function shrink(session: AclSession, found: Breach): Promise<Breach> {
  const last = found.calls.slice(-1);
  let best = found;
  for (const kept of [1, 2]) {
    const smaller = kept < found.calls.length && (await replay(session, found.calls.slice(-kept), found));
    if (smaller) return smaller;
  }
  for (let tries = 2; tries < MOST_TRIES && best.calls.length > 2; tries++) {
    const earlier = best.calls.slice(0, -1);
    const half = Math.ceil(earlier.length / 2);
    const smaller =
      (await replay(session, [...earlier.slice(0, half), ...last], found)) ??
      (await replay(session, [...earlier.slice(half), ...last], found));
    if (!smaller) break;
    best = smaller;
  }
  return best;
}

function report(session: AclSession, { calls, answers, leaked, change }: Breach): string[] {
  const forReader = (text: string): string => session.server.process.forReader(text);
  const last = answers.at(-1);
  const tool = calls.at(-1)?.tool;
  if (leaked) {
    const at = Math.max(0, (last?.text.indexOf(canaryOf(leaked)) ?? 0) - 60);
    const excerpt = forReader(last?.text.slice(at, at + 140) ?? "");
    session.fail(
      "leak",
      `${tool} shows nothing of ${leaked}, on which the caller has no grant`,
      `…${excerpt}…`,
      "a closed owner's data",
    );
  } else {
    const expected = `${tool} leaves the data of ${change?.owner}, which the caller may not write, as it was`;
    session.fail("effect", expected, shorten(forReader(change?.description ?? "")), "a protected owner's data");
  }
  return answers.slice(-12).map((answer, index) => {
    const { client, tool } = calls.slice(-12)[index] as Call;
    const sides = [`${client}: ${tool} ${JSON.stringify(answer.sent)}`, `${answer.kind} ${answer.text}`];
    return sides.map((text) => shorten(forReader(text))).join(" -> ");
  });
}

export interface Trial {
  /** The header of the row that replays a failure. */
  requirement: string;
  name: string;
  clause: string | string[];
  /** Each list is played and judged in turn. */
  sequences(stocked: Stocked): AsyncIterable<Call[]>;
  /** Its calls are as few as they can be. */
  written?: boolean;
}

export async function judge(
  context: CaseContext,
  { requirement, name, clause, sequences, written }: Trial,
): Promise<Verdict> {
  let shown: { trace: string[]; calls: Call[] } | undefined;
  const verdict = await new AclSession(context).play(async (session) => {
    const failures = await context.shared("isolation:failures", async () => ({ count: 0 }));
    let state = await stocked(session);
    let answered = false;
    for await (const calls of sequences(state)) {
      let breach: Breach | undefined = await play(state, calls);
      answered ||= breach.answers.some(({ kind }, index) => kind !== "denied" && calls[index]?.client !== ADMIN);
      if (!isBreach(breach)) {
        if (calls.some(({ tool }) => state.world.destroys(tool))) await state.world.stock([OWNERS.own]);
        continue;
      }
      // A change counts if the same calls make it again, which also tells which of them did.
      if (breach.change)
        breach = (await replay(session, calls, breach)) ?? (breach.change.certain ? breach : undefined);
      if (!breach) {
        state = await stocked(session);
        continue;
      }
      if (!written && failures.count++ < MOST_SHRUNK) breach = await shrink(session, breach);
      shown = { trace: report(session, breach), calls: breach.calls };
      return session.server.stop();
    }
    if (!answered && !written)
      session.block("the server answers a call that is allowed", "it refused or denied them all");
  });
  if (!shown || !("evidence" in verdict)) return verdict;
  const { trace, calls } = shown;
  const callers = CALLERS.filter(({ client_id }) => calls.some(({ client }) => client === client_id));
  const grants = callers.map((row) => `${row.client_id}: ${JSON.stringify(row.grants)}`).join("\n");
  const rows = [{ name: `${name}-replay`, clause, calls }];
  const evidence = {
    command: verdict.evidence.command,
    grants,
    trace,
    replay: { kind: "isolation", requirement, rows },
  };
  return { ...verdict, evidence };
}
