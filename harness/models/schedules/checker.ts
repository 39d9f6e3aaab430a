/** Makes a schedule's moves on an engine, and ends the case at the first answer that the specification forbids. */

import type { StepResult } from "../../../adapter/steps.ts";
import { u128 } from "../../../fakes/function.ts";
import { ok } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { DEADLINE } from "../../catalog/stops.ts";
import { Execution, stateOf, usageOf } from "../../drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session, Stop } from "../../drivers/embedding/session.ts";
import { Tickets } from "../../drivers/embedding/tickets.ts";
import { isEffect } from "../../rows/calls.ts";
import { block, completed, lines, runtimeError, toValue } from "../../rows/index.ts";
import { type SlotState, TERMINAL, Tracked } from "./tracked.ts";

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

/** IDs and deadlines neither rise nor fall with the order of starting, so that a line sorted by either shows. */
const idOf = (index: number): number => 0xd000 + ((5 + 11 * index) % 29);
const deadlineOf = (index: number): number => DEADLINE - ([0, 0, 2, 1][index % 4] as number);

interface Admission {
  maxActive: number;
  maxQueued: number;
}

function answerOf(reply: Execution["started"] | StepResult<"pause">): string {
  return reply.status === "ok" ? "ok" : `refused ${reply.error.kind}`;
}

export class ScheduleChecker {
  readonly #session: Session;
  readonly #admission: Admission;
  readonly #tickets: Tickets;
  /** In the order of their starts, which is also that of admission. */
  readonly #started: Tracked[] = [];
  /** Those that are surely waiting for a turn. */
  readonly #line = new Set<Tracked>();
  /** Each letter's, also if its start was refused: that must leave the context as it was. */
  readonly #contexts = new Map<string, string>();
  /** How often each has been preempted since anything else happened. */
  readonly #turnedAway = new Map<Tracked, number>();
  readonly #log: string[] = [];
  #now = 0;

  private constructor(session: Session, admission: Admission) {
    this.#session = session;
    this.#admission = admission;
    this.#tickets = new Tickets(session, (method) => method === "function.call");
  }

  static async open(session: Session, admission: Admission): Promise<ScheduleChecker> {
    await session.build({ register: [{ name: "fetch", cooperative: true }], manualClock: true, admission });
    return new ScheduleChecker(session, admission);
  }

  /** A move that cannot be made, such as a poll before the start, is left out. */
  async move(verb: Verb | "expire", letter: string): Promise<void> {
    const tracked = this.#started.find((candidate) => candidate.letter === letter);
    const queued = this.#live.filter((each) => this.#slot(each) === "queued");
    if (verb !== "poll" && verb !== "advance") this.#turnedAway.clear();
    if (verb === "start" || verb === "create") {
      if (!tracked) await this.#start(letter, verb === "start");
    } else if (verb === "poll" || verb === "advance") {
      if (tracked && !tracked.dropped) await this.#advance(tracked, verb === "poll" ? 1 : MOST_ROUNDS);
    } else {
      const first = this.#session.host.trace.length;
      this.#log.push(`${verb} ${letter}`);
      if (verb === "expire") await this.#expire();
      else if (tracked) await this.#act(verb, tracked);
      this.#requireNoCalls(verb, first);
    }
    for (const each of queued) if (!each.over && this.#slot(each) !== "queued") this.#goesLast(each);
    for (const admitted of this.#live.filter(({ state, stopping }) => state === "AdmissionQueued" && !stopping)) {
      if (this.#slot(admitted) === "active") this.#requireWoken(admitted, "its admission");
    }
  }

  /** Serves every execution to its end, then looks at what each left in its context. */
  async finish(): Promise<void> {
    for (let round = 0; this.#live.length > 0; round++) {
      const stuck = this.#live.map(({ letter, state }) => `${letter} is still ${state}`).join(", ");
      this.#require("progress", round < MOST_ROUNDS, "each execution ends", stuck);
      for (const tracked of this.#live) {
        await this.move("advance", tracked.letter);
        if (tracked.paused && !tracked.over) await this.move("resume", tracked.letter);
        if (tracked.openTicket) await this.move("complete", tracked.letter);
        if (tracked.state === "HostCallPending") await this.move("wake", tracked.letter);
      }
    }
    for (const { dropped, execution } of this.#started) if (!dropped) await execution.drop();
    for (const [letter, context] of this.#contexts) {
      const commits =
        this.#started.find((tracked) => tracked.letter === letter)?.execution.seen?.ending.kind === "Completed";
      const { ending } = await this.#session.run({ script: "committed" }, { context });
      const expected = commits ? completed : runtimeError("name");
      const holds = ending.kind === expected.kind && ending.code === expected.code;
      const actual = `reading it gives ${ending.kind} ${ending.code ?? ""}`;
      this.#require("context", holds, `what ${letter} did is ${commits ? "kept" : "undone"}`, actual);
    }
  }

  get #live(): Tracked[] {
    return this.#started.filter(({ over }) => !over);
  }

  #slot(tracked: Tracked): SlotState {
    const ahead = this.#live.slice(0, this.#live.indexOf(tracked));
    if (ahead.length < this.#admission.maxActive) return "active";
    return ahead.filter(({ stopping }) => !stopping).length < this.#admission.maxActive ? "unknown" : "queued";
  }

  async #start(letter: string, link: boolean): Promise<void> {
    const session = this.#session;
    const context = this.#contexts.get(letter) ?? (await session.createContext(letter));
    this.#contexts.set(letter, context);
    const index = this.#started.length;
    const run = { script: SCRIPT, grant: GRANT, token: "live", deadline: this.#now + deadlineOf(index) } as const;
    const prepared = await session.prepare(run, { link, context });
    prepared.request.executionId = u128(idOf(index));
    const first = session.host.trace.length;
    const execution = await Execution.tryStart(session, prepared, { context, overlapping: true });
    const answer = answerOf(execution.started);
    this.#log.push(`${link ? "start" : "create"} ${letter}: ${answer}`);
    const room = this.#admission.maxActive + this.#admission.maxQueued;
    const mayAdmit = this.#live.filter(({ stopping }) => !stopping).length < room;
    this.#requireAmong("start", answer, [
      ...(mayAdmit ? ["ok"] : []),
      ...(this.#live.length < room ? [] : ["refused Backpressure"]),
    ]);
    this.#requireNoCalls("start", first);
    if (answer !== "ok") return;
    const tracked = new Tracked(letter, execution);
    this.#goesLast(tracked);
    this.#started.push(tracked);
  }

  async #advance(tracked: Tracked, polls: number): Promise<void> {
    for (let count = 0; count < polls; count++) {
      await this.#poll(tracked);
      if (tracked.state !== "SliceFuelExhausted" && tracked.state !== "ExplicitYield") return;
    }
  }

  async #poll(tracked: Tracked): Promise<void> {
    const { execution } = tracked;
    const { trace } = this.#session.host;
    const allowed = tracked.pollAllows(this.#slot(tracked));
    const [first, issued] = [trace.length, this.#tickets.issued.length];
    const fuel = execution.polls.some(usageOf) && execution.fuel;
    const poll = await execution.poll(SLICE);
    const state = stateOf(poll);
    this.#log.push(`poll ${tracked.letter}: ${state}`);
    this.#requireAmong("poll", state, allowed.states);
    if (!allowed.work || state === "AdmissionQueued") this.#requireNoCalls("this poll", first);
    if (!allowed.work && fuel !== false)
      this.#require("fuel", execution.fuel === fuel, `still ${fuel}`, `${execution.fuel}`);

    tracked.tickets.push(...this.#tickets.issued.slice(issued));
    const fetches = trace.slice(first).filter(({ method }) => method === "function.call");
    tracked.calls.push(...fetches.map(showRequest));
    const inOrder = tracked.calls.every((call, index) => call === FETCHES[index]);
    this.#require("calls", inOrder, FETCHES.join(", "), tracked.calls.join(", "));
    [tracked.state, tracked.answered] = [state, false];
    if (state !== "SchedulerPreempted") this.#leaveLine(tracked);
    this.#requireTurns(tracked, state === "SchedulerPreempted");
    tracked.outOfLine = state === "HostCallPending";
    const usedUpSlice = state === "SliceFuelExhausted" && tracked.takesTurns;
    if (usedUpSlice || fetches.length > 0) this.#goesLast(tracked);
    if (usedUpSlice) this.#line.add(tracked);
    if (!tracked.over && (poll.status === "finished" || state === TERMINAL)) this.#end(tracked);
  }

  /** One of those that are ready is at the front, so they cannot all go on being preempted. */
  #requireTurns(tracked: Tracked, preempted: boolean): void {
    const alone = !this.#live.some((other) => other !== tracked && other.mayBeReady);
    tracked.idlePreemptions = alone && preempted ? tracked.idlePreemptions + 1 : 0;
    const inTime = tracked.idlePreemptions <= JOINING_POLLS;
    this.#require("turn", inTime, "a turn, as no other is ready", "SchedulerPreempted");
    if (!preempted) {
      this.#turnedAway.clear();
      return;
    }
    this.#turnedAway.set(tracked, (this.#turnedAway.get(tracked) ?? 0) + 1);
    const ready = this.#live.filter((each) => each.mayBeReady || (!each.paused && each.state === tracked.state));
    const mayBeFirst = ready.some((each) => (this.#turnedAway.get(each) ?? 0) <= JOINING_POLLS);
    const letters = ready.map(({ letter }) => letter).join(", ");
    this.#require("turn", mayBeFirst, `a turn for one of ${letters}`, "each is preempted again and again");
  }

  async #act(verb: Exclude<Verb, "start" | "create" | "poll" | "advance">, tracked: Tracked): Promise<void> {
    const ticket = tracked.tickets.at(-1);
    if ((verb === "complete" || verb === "wake") && tracked.outOfLine) {
      if (!tracked.execution.woken) this.#goesLast(tracked);
      tracked.outOfLine = false;
    }
    if (verb === "complete" && ticket) {
      tracked.answered ||= !ticket.completed;
      const result = ticket.completed ? "a second result" : `${tracked.letter}${tracked.tickets.length}`;
      await this.#tickets.complete(ticket, ok(toValue(result)));
    } else if (verb === "wake" && ticket) {
      await this.#tickets.wake(ticket);
      if (tracked.answered && !tracked.over && !tracked.paused && !tracked.stopping)
        this.#requireWoken(tracked, "its result");
    } else if (verb === "cancel") {
      await tracked.execution.cancel();
      if (tracked.state && !tracked.over && !tracked.stopping) this.#requireWoken(tracked, "the cancel");
      tracked.stopsAs = [...new Set(["Cancelled", ...tracked.stopsAs])];
      this.#leaveLine(tracked);
    } else if (verb === "drop" && !tracked.dropped) {
      await tracked.execution.drop();
      tracked.dropped = true;
      if (!tracked.over) this.#end(tracked);
    } else if ((verb === "pause" || verb === "resume") && !tracked.dropped) {
      await this.#setPaused(tracked, verb === "pause");
    }
  }

  async #setPaused(tracked: Tracked, pausing: boolean): Promise<void> {
    // Whether one that is paused in the queue keeps its place there is not specified.
    if (!tracked.over && this.#slot(tracked) !== "active") return;
    const reply = await (pausing ? tracked.execution.pause() : tracked.execution.resume());
    const answer = answerOf(reply);
    this.#requireAmong(pausing ? "pause" : "resume", answer, tracked.pausingAllows(pausing));
    tracked.mayHaveEnded ||= tracked.stopping;
    if (answer !== "ok") return;
    [tracked.paused, tracked.outOfLine] = [pausing, false];
    this.#leaveLine(tracked);
    if (!pausing) this.#goesLast(tracked);
  }

  async #expire(): Promise<void> {
    this.#now += DEADLINE;
    await this.#session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${this.#now}` });
    for (const tracked of this.#live) if (!tracked.stopping) tracked.stopsAs = ["DeadlineExceeded"];
    for (const tracked of this.#line) this.#leaveLine(tracked);
  }

  #end(tracked: Tracked): void {
    const { letter, openTicket, execution } = tracked;
    tracked.over = true;
    this.#leaveLine(tracked);
    const givenUp = !openTicket || this.#tickets.wasCancelled(openTicket);
    this.#require("ticket", givenUp, `the pending call of ${letter} is cancelled`, "the adapter was not told");
    if (!execution.seen) return;
    const { kind } = execution.seen.ending;
    const stdout = kind === "Completed" ? `${letter}1\n${letter}2\n` : undefined;
    if (!this.#session.expect(execution.seen, { outcome: { kind }, stdout, usage: {} })) this.#stop();
  }

  /** Whatever makes an execution ready puts it at the back of the line (EC 12.1). */
  #goesLast(tracked: Tracked): void {
    if (tracked.takesTurns) tracked.ahead = new Set(this.#line);
  }

  #leaveLine(tracked: Tracked): void {
    this.#line.delete(tracked);
    for (const { ahead } of this.#started) ahead.delete(tracked);
  }

  #requireWoken({ letter, execution }: Tracked, by: string): void {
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
