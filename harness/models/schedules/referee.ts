/** Makes a schedule's moves on an engine, and ends the case at the first answer that the specification forbids. */
import { ok } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { DEADLINE } from "../../catalog/stops.ts";
import { Execution, stateOf, usageOf } from "../../drivers/embedding/execution.ts";
import { ENGINE, MANUAL_CLOCK, type Session, Stop } from "../../drivers/embedding/session.ts";
import { Tickets } from "../../drivers/embedding/tickets.ts";
import { isEffect } from "../../rows/calls.ts";
import { block, completed, lines, runtimeError, toValue } from "../../rows/index.ts";
import { Player, type Seat, TERMINAL } from "./player.ts";

/** `create` starts a script that is not yet linked, and `advance` polls for as long as only the slice runs out. */
export const VERBS = [
  "start",
  "create",
  "poll",
  "advance",
  "complete",
  "wake",
  "pause",
  "resume",
  "cancel",
  "drop",
] as const;
export type Verb = (typeof VERBS)[number];

export const SCRIPT = lines(
  'import "m"',
  "let committed = true",
  block("for i in [1, 2]", block("for j in range(0, 30)"), "print(fetch(i))"),
);

const GRANT = { functions: ["fetch"], stdout: true, modules: { m: "1" } };
const FETCHES = ["function.call fetch (1)", "function.call fetch (2)"];
const SLICE = 40;
const MOST_ROUNDS = 300;
/** An execution may spend polls on linking and on joining the line. */
const JOINING_POLLS = 2;
const LOG_SHOWN = 60;

interface Admission {
  maxActive: number;
  maxQueued: number;
}

export class Referee {
  readonly #session: Session;
  readonly #admission: Admission;
  readonly #tickets: Tickets;
  /** In the order of their starts, which is also that of admission. */
  readonly #players: Player[] = [];
  /** Those that are surely waiting for a turn, first in line first. */
  #line: Player[] = [];
  readonly #log: string[] = [];
  #now = 0;

  private constructor(session: Session, admission: Admission) {
    this.#session = session;
    this.#admission = admission;
    this.#tickets = new Tickets(session, (method) => method === "function.call");
  }

  static async open(session: Session, admission: Admission): Promise<Referee> {
    await session.build({ register: [{ name: "fetch", cooperative: true }], manualClock: true, admission });
    return new Referee(session, admission);
  }

  /** A move that cannot be made, such as a poll before the start, is left out. */
  async move(verb: Verb | "expire", letter: string): Promise<void> {
    const player = this.#players.find((candidate) => candidate.letter === letter);
    if (verb === "start" || verb === "create") {
      if (!player) await this.#start(letter, verb === "start");
    } else if (verb === "poll" || verb === "advance") {
      if (player && !player.dropped) await this.#advance(player, verb === "poll" ? 1 : MOST_ROUNDS);
    } else {
      const first = this.#session.host.trace.length;
      this.#log.push(`${verb} ${letter}`);
      if (verb === "expire") await this.#expire();
      else if (player) await this.#act(verb, player);
      this.#requireNoCalls(verb, first);
    }
    for (const admitted of this.#live.filter(({ state, doomed }) => state === "AdmissionQueued" && !doomed)) {
      if (this.#seat(admitted) === "active") this.#requireWoken(admitted, "its admission");
    }
  }

  /** Serves every execution to its end, then looks at what each left in its context. */
  async finish(): Promise<void> {
    for (let round = 0; this.#live.length > 0; round++) {
      const stuck = this.#live.map(({ letter, state }) => `${letter} is still ${state}`).join(", ");
      this.#require("progress", round < MOST_ROUNDS, "each execution ends", stuck);
      for (const player of this.#live) {
        await this.move("advance", player.letter);
        if (player.paused && !player.over) await this.move("resume", player.letter);
        if (player.openTicket) await this.move("complete", player.letter);
        if (player.state === "HostCallPending") await this.move("wake", player.letter);
      }
    }
    for (const { dropped, execution } of this.#players) if (!dropped) await execution.drop();
    for (const { letter, context, execution } of this.#players) {
      const commits = execution.seen?.ending.kind === "Completed";
      const { ending } = await this.#session.run({ script: "committed" }, { context });
      const expected = commits ? completed : runtimeError("name");
      const holds = ending.kind === expected.kind && ending.code === expected.code;
      this.#require(
        "context",
        holds,
        `what ${letter} did is ${commits ? "kept" : "undone"}`,
        `reading it gives ${ending.kind} ${ending.code ?? ""}`,
      );
    }
  }

  get #live(): Player[] {
    return this.#players.filter(({ over }) => !over);
  }

  #seat(player: Player): Seat {
    const ahead = this.#live.slice(0, this.#live.indexOf(player));
    if (ahead.length < this.#admission.maxActive) return "active";
    return ahead.filter(({ doomed }) => !doomed).length < this.#admission.maxActive ? "unknown" : "queued";
  }

  async #start(letter: string, link: boolean): Promise<void> {
    const session = this.#session;
    const context = `${letter}#${this.#log.length}`;
    await session.step("createContext", { context, engine: ENGINE });
    const run = { script: SCRIPT, grant: GRANT, token: "live", deadline: this.#now + DEADLINE } as const;
    const prepared = await session.prepare(run, { link, context });
    const first = session.host.trace.length;
    const execution = await Execution.tryStart(session, prepared, { context, overlapping: true });
    const { started } = execution;
    const answer = started.status === "ok" ? "ok" : `refused ${started.error.kind}`;
    this.#log.push(`${link ? "start" : "create"} ${letter}: ${answer}`);
    const room = this.#admission.maxActive + this.#admission.maxQueued;
    const mayAdmit = this.#live.filter(({ doomed }) => !doomed).length < room;
    this.#requireAmong("start", answer, [
      ...(mayAdmit ? ["ok"] : []),
      ...(this.#live.length < room ? [] : ["refused Backpressure"]),
    ]);
    this.#requireNoCalls("start", first);
    if (answer === "ok") this.#players.push(new Player(letter, context, execution));
  }

  async #advance(player: Player, polls: number): Promise<void> {
    for (let count = 0; count < polls; count++) {
      await this.#poll(player);
      if (player.state !== "SliceFuelExhausted" && player.state !== "ExplicitYield") return;
    }
  }

  async #poll(player: Player): Promise<void> {
    const { execution } = player;
    const { trace } = this.#session.host;
    const allowed = player.pollAllows(this.#seat(player), this.#line.indexOf(player) <= 0);
    const [first, issued, fuel] = [
      trace.length,
      this.#tickets.issued.length,
      execution.polls.some(usageOf) && execution.fuel,
    ];
    const poll = await execution.poll(SLICE);
    const state = stateOf(poll);
    this.#log.push(`poll ${player.letter}: ${state}`);
    this.#requireAmong("poll", state, allowed.states);
    if (!allowed.work || state === "AdmissionQueued") this.#requireNoCalls("this poll", first);
    if (!allowed.work && fuel !== false)
      this.#require("fuel", execution.fuel === fuel, `still ${fuel}`, `${execution.fuel}`);

    player.tickets.push(...this.#tickets.issued.slice(issued));
    player.calls.push(
      ...trace
        .slice(first)
        .filter(({ method }) => method === "function.call")
        .map(showRequest),
    );
    const inOrder = player.calls.every((call, index) => call === FETCHES[index]);
    this.#require("calls", inOrder, FETCHES.join(", "), player.calls.join(", "));
    [player.state, player.answered] = [state, false];
    if (state !== "SchedulerPreempted") this.#leaveLine(player);
    const alone = !this.#live.some((other) => other !== player && other.mayBeReady);
    player.needlessWaits = alone && state === "SchedulerPreempted" ? player.needlessWaits + 1 : 0;
    this.#require("turn", player.needlessWaits <= JOINING_POLLS, "a turn, as no other is ready", state);
    // Linking may take slices without taking turns.
    const running = execution.prepared.link || player.calls.length > 0;
    if (state === "SliceFuelExhausted" && running) this.#line.push(player);
    if (!player.over && (poll.status === "finished" || state === TERMINAL)) this.#end(player);
  }

  async #act(verb: Exclude<Verb, "start" | "create" | "poll" | "advance">, player: Player): Promise<void> {
    const ticket = player.tickets.at(-1);
    if (verb === "complete" && ticket) {
      player.answered ||= !ticket.completed;
      const result = ticket.completed ? "a second result" : `${player.letter}${player.tickets.length}`;
      await this.#tickets.complete(ticket, ok(toValue(result)));
    } else if (verb === "wake" && ticket) {
      await this.#tickets.wake(ticket);
      if (player.answered && !player.over && !player.paused && !player.doomed) this.#requireWoken(player, "its result");
    } else if (verb === "cancel") {
      await player.execution.cancel();
      if (player.state && !player.over && !player.doomed) this.#requireWoken(player, "the cancel");
      player.doom = [...new Set(["Cancelled", ...player.doom])];
      this.#leaveLine(player);
    } else if (verb === "drop" && !player.dropped) {
      await player.execution.drop();
      player.dropped = true;
      if (!player.over) this.#end(player);
    } else if ((verb === "pause" || verb === "resume") && !player.dropped) {
      await this.#setPaused(player, verb === "pause");
    }
  }

  async #setPaused(player: Player, pausing: boolean): Promise<void> {
    // Whether one that is paused in the queue keeps its place there is not specified.
    if (!player.over && this.#seat(player) !== "active") return;
    const reply = await (pausing ? player.execution.pause() : player.execution.resume());
    const answer = reply.status === "ok" ? "ok" : `refused ${reply.error.kind}`;
    this.#requireAmong(pausing ? "pause" : "resume", answer, player.pausingAllows(pausing));
    player.mayHaveEnded ||= player.doomed;
    if (answer !== "ok") return;
    player.paused = pausing;
    this.#leaveLine(player);
  }

  async #expire(): Promise<void> {
    this.#now += DEADLINE;
    await this.#session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${this.#now}` });
    for (const player of this.#live) if (!player.doomed) player.doom = ["DeadlineExceeded"];
    this.#line = [];
  }

  #end(player: Player): void {
    const { letter, openTicket, execution } = player;
    player.over = true;
    this.#leaveLine(player);
    const givenUp = !openTicket || this.#tickets.wasCancelled(openTicket);
    this.#require("ticket", givenUp, `the pending call of ${letter} is cancelled`, "the adapter was not told");
    if (!execution.seen) return;
    const { kind } = execution.seen.ending;
    const stdout = kind === "Completed" ? `${letter}1\n${letter}2\n` : undefined;
    if (!this.#session.expect(execution.seen, { outcome: { kind }, stdout, usage: {} })) this.#stop();
  }

  #leaveLine(player: Player): void {
    this.#line = this.#line.filter((other) => other !== player);
  }

  #requireWoken({ letter, execution }: Player, by: string): void {
    this.#require("waker", execution.woken, `${letter} is woken by ${by}`, "no wake");
  }

  #requireNoCalls(during: string, first: number): void {
    const calls = this.#session.host.trace.slice(first).filter(isEffect).map(showRequest);
    this.#require("calls", calls.length === 0, `no host calls during ${during}`, calls.join(", "));
  }

  #requireAmong(check: string, answer: string, allowed: string[]): void {
    this.#require(check, allowed.includes(answer), allowed.join(" or "), answer);
  }

  #require(check: string, holds: boolean, expected: string, actual: string): void {
    if (!this.#session.check(check, holds, expected, actual)) this.#stop();
  }

  #stop(): never {
    this.#session.notes["moves, up to the failure"] = this.#log.slice(-LOG_SHOWN).join("\n");
    throw new Stop("fail");
  }
}
