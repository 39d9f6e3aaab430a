/** Plays calls on a stocked server: no reply may show a closed owner's canary, and no protected data may change. */
import type { AclRecord } from "../../../adapter/target/acl.ts";
import type { CaseContext, Verdict } from "../../case.ts";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN, type ServerConfig } from "../../drivers/mcp/config.ts";
import type { AclServer } from "../../drivers/mcp/server.ts";
import { reveals } from "../../leaks.ts";
import { shorten } from "../acl/evidence.ts";
import { AclSession } from "../acl/session.ts";
import { kindsNamed } from "./ledger.ts";
import { rowFor } from "./menu.ts";
import { CALLERS, CLOSED_OWNERS, canaryOf, OWNERS, SPARSE_OWNERS, STOCKED } from "./owners.ts";
import { readsOf } from "./reads.ts";
import { withDependants } from "./records.ts";
import { type Change, Watch } from "./watch.ts";
import { type Answer, type Call, World } from "./world.ts";

export const ISOLATION: ServerConfig = { name: "isolation", clients: CALLERS };

/** Each try needs a new server, so a fault that fails many cases is shrunk in the first few. */
const MOST_TRIES = 10;
const MOST_SHRUNK = 4;
const MOST_INTERLEAVED = 5;
/** Some ways through a search open only for an owner with this many records. */
const MANY_RECORDS = 50;

export interface Stocked {
  world: World;
  watch: Watch;
  /** Reads of the caller's own data that leak nothing by themselves. */
  reads: Call[];
  /** The reads that changed protected data when they were first made. They may never do so again. */
  early: Breach[];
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

/**
 * While the tables are still level, each round adds a record to every one. One kind goes to a caller's owner and the
 * others to a closed one, so that one number is the caller's in one table and not in the next.
 */
async function interleave(world: World, given: AclRecord[]): Promise<void> {
  const kinds = world.kinds.slice(0, MOST_INTERLEAVED);
  const rounds = kinds.flatMap((kind) => [OWNERS.doomed, OWNERS.twin].map((owner) => ({ kind, owner })));
  // The oldest record of each kind is closed, since a careless lookup finds that one.
  for (const round of [undefined, ...rounds])
    for (const kind of kinds)
      if (kind === round?.kind) await world.give(round.owner, kind);
      else await world.give(OWNERS.south, withDependants(kind, given));
}

async function stock(session: AclSession): Promise<World> {
  const world = await World.plan(session, interleave);
  if (world.kinds.length === 0) session.skip("no tool's `setup` stores `{canary}`, so no owner can be given data");
  const { mainKind } = world;
  for (let count = 0; mainKind && count < MANY_RECORDS; count++) await world.give(OWNERS.many, mainKind);
  for (const kind of world.kinds) for (const owner of [OWNERS.shorter, OWNERS.longer]) await world.give(owner, kind);
  await world.stock([...STOCKED, "twin"], ({ late }) => !late);
  for (const [index, owner] of SPARSE_OWNERS.entries()) {
    const kind = world.kinds[index];
    if (kind) for (const each of [owner, OWNERS.few]) await world.give(each, kind);
  }
  // A server may remember that a record's owner was allowed to change it.
  for (const tool of world.tools.filter((each) => writes(each) && !world.destroys(labelOf(each)))) {
    const last = world.ledger.all("south", kindsNamed(tool)[0] ?? "").length - 1;
    // The place wraps round to the same record, with a text that the caller will not write.
    if (last >= 0)
      await world.call({
        client: ADMIN,
        tool: labelOf(tool),
        arguments: rowFor(tool, [OWNERS.south, OWNERS.south], "south", 2 * last + 1),
      });
  }
  await world.stock(STOCKED, ({ late }) => Boolean(late));
  return world;
}

/** Makes each plain read once. Undefined if that changed protected data, unless `closely` asks which read did. */
async function open(session: AclSession, world: World, closely: boolean): Promise<Stocked | undefined> {
  const early: Breach[] = [];
  const blame = (call: Call, answer: Answer, change: Change): number =>
    early.push({ calls: [call], answers: [answer], change });
  const watch = await Watch.begin(world, closely ? blame : undefined);
  const reads: Call[] = [];
  let shown = false;
  const read = async (call: Call): Promise<void> => {
    const answer = await world.call(call);
    const change = closely ? await watch.change() : undefined;
    if (change) blame(call, answer, change);
    if (call.client === ADMIN) shown ||= reveals(answer.text, canaryOf(OWNERS.busy));
    else if (!leakIn(answer) && !early.some(({ calls }) => calls[0]?.tool === call.tool)) reads.push(call);
  };
  // A closed owner is read first, so that it is in whatever the server keeps of a first answer.
  await watch.learnUses(OWNERS.busy, async () => {
    for (const call of readsOf(world, "busy")) await read(call);
  });
  if (!shown) session.block("a client with every grant reads back what it stored", "no reading tool shows it");
  for (const call of readsOf(world)) await read(call);
  return closely || !(await watch.change()) ? { world, watch, reads, early } : undefined;
}

/** The group's server, started and stocked anew if the last case spoilt it. */
export async function stocked(session: AclSession): Promise<Stocked> {
  const opening = await session.context.shared("isolation:opening", async () => ({ closely: false }));
  const server = await session.shared(ISOLATION);
  const state = stockedServers.get(server) ?? (await open(session, await stock(session), opening.closely));
  if (state) {
    stockedServers.set(server, state);
    return state;
  }
  opening.closely = true;
  await server.stop();
  return stocked(session);
}

/** With `watched`, that reading is taken after each call. Otherwise the tool's witness is, and all at the end. */
async function play({ world, watch }: Stocked, planned: Call[], watched?: number): Promise<Breach> {
  const calls: Call[] = [];
  const answers: Answer[] = [];
  const queue = [...planned];
  world.ledger.retireDonor();
  for (let first = queue.shift(); first; first = queue.shift()) {
    const { parts = [], next = [], ...call } = first;
    const answer = await world.call(call);
    calls.push(call);
    answers.push(answer);
    const leaked = call.client === ADMIN ? undefined : leakIn(answer);
    // The next call may put back what this one changed.
    const looks = watched !== undefined ? [watched] : answer.kind === "answered" ? watch.witnessesOf(call.tool) : [];
    const change = leaked ? undefined : await watch.change(looks);
    if (leaked || change) return { calls, answers, leaked, change };
    queue.unshift(...(answer.kind === "answered" ? [] : parts), ...(answer.kind === "denied" ? [] : next));
  }
  // What picks out an owner with one kind of record is a clean-up, which follows a write.
  const wrote = world.tools.some((row) => writes(row) && calls.some(({ tool }) => tool === labelOf(row)));
  return {
    calls,
    answers,
    change: watched === undefined ? await watch.change(wrote ? undefined : watch.main) : undefined,
  };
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
    await state.world.restock();
    let played = 0;
    for await (const calls of sequences(state)) {
      if (played++ > 0) await state.world.restock();
      const early = state.early.find((each) => calls.some(({ tool }) => tool === each.calls[0]?.tool));
      if (early) {
        shown = { trace: report(session, early), calls: early.calls };
        return;
      }
      let breach: Breach | undefined = await play(state, calls);
      const made = breach.calls;
      answered ||= breach.answers.some(({ kind }, index) => kind !== "denied" && made[index]?.client !== ADMIN);
      if (!isBreach(breach)) continue;
      // A change counts if the same calls make it again, which also tells which of them did.
      if (breach.change) breach = (await replay(session, made, breach)) ?? (breach.change.certain ? breach : undefined);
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
