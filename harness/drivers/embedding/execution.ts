/** An execution that a case drives one poll at a time (Phase 4). */

import type { Usage } from "../../../adapter/budget.ts";
import type { StepResult } from "../../../adapter/steps.ts";
import { isEffect } from "../../rows/calls.ts";
import type { Run } from "../../rows/schema.ts";
import { sliceFindings } from "./accounts.ts";
import { type GrantedFakes, nameOf } from "./grants.ts";
import type { Observation, Prepared } from "./observation.ts";
import { CONTEXT, ENGINE, type Session, Stop } from "./session.ts";
import type { Tickets } from "./tickets.ts";

export type Poll = StepResult<"poll">;

export interface StartOptions {
  /** Default: the session's. */
  context?: string;
  /** False starts it unlinked, so that it links as it is polled. */
  link?: boolean;
  fakes?: GrantedFakes;
  /** Another execution's calls are mixed into the trace. */
  overlapping?: boolean;
}

export interface PollOptions {
  maxFuel?: number;
  /** Settled after each poll. */
  tickets?: Pick<Tickets, "settle">;
}

/** How many polls in a row may burn no fuel and call nothing before the execution counts as stuck. */
const IDLE_POLLS = 50;
const MOST_POLLS = 20_000;

/** The yield reason, `paused`, the outcome's kind, or `refused` and why. */
export function stateOf(poll: Poll): string {
  if (poll.status === "yielded") return poll.reason;
  if (poll.status === "finished") return poll.outcome.kind;
  return poll.status === "refused" ? `refused ${poll.error.kind}` : poll.status;
}

export function usageOf(poll: Poll | undefined): Usage | undefined {
  return poll && "usage" in poll ? poll.usage : undefined;
}

export class Execution {
  readonly name: string;
  readonly prepared: Prepared;
  /** What `start` answered. */
  readonly started: StepResult<"start">;
  readonly polls: Poll[] = [];
  /** Set by the poll that ends it. */
  seen: Observation | undefined;
  readonly #session: Session;
  readonly #overlapping: boolean;
  #wakesAtPoll = 0;

  private constructor(session: Session, prepared: Prepared, started: StepResult<"start">, overlapping: boolean) {
    this.#session = session;
    this.name = Execution.#nameOf(prepared);
    this.prepared = prepared;
    this.started = started;
    this.#overlapping = overlapping;
  }

  static #nameOf({ serial }: Prepared): string {
    return nameOf("execution", serial);
  }

  /** Starts what `prepare` made, and reports a refusal rather than judging it. */
  static async tryStart(session: Session, prepared: Prepared, options: StartOptions = {}): Promise<Execution> {
    const { script, linked, link, request, compiled } = prepared;
    session.need("compile", compiled);
    if (link) session.need("link", link);
    const started = await session.step("start", {
      execution: Execution.#nameOf(prepared),
      engine: ENGINE,
      context: options.context ?? CONTEXT,
      program: link ? { linked } : { script },
      request,
    });
    return new Execution(session, prepared, started, options.overlapping ?? false);
  }

  /** Prepares and starts a run. A refusal blocks the case. */
  static async start(session: Session, run: Run, options: StartOptions = {}): Promise<Execution> {
    const execution = await Execution.tryStart(session, await session.prepare(run, options), options);
    session.need("start", execution.started);
    return execution;
  }

  /** The fuel committed as of the last poll that told. */
  get fuel(): number {
    return Number(usageOf(this.polls.findLast(usageOf))?.committed.Fuel ?? 0);
  }

  /** The fuel of each poll but the first that burned any, which may also hold what linking cost. */
  get slices(): number[] {
    const totals = this.polls.flatMap((poll) => Number(usageOf(poll)?.committed.Fuel ?? 0) || []);
    return totals.slice(1).map((total, index) => total - (totals[index] as number));
  }

  /** Whether its waker has been called since the last poll began. */
  get woken(): boolean {
    return this.#wakes() > this.#wakesAtPoll;
  }

  async poll(maxFuel?: number): Promise<Poll> {
    this.#wakesAtPoll = this.#wakes();
    this.#session.polled = true;
    const firstCall = this.#session.host.trace.length;
    const poll = await this.#session.step("poll", { execution: this.name, maxFuel: maxFuel?.toString() });
    this.#checkSlice(poll, maxFuel, firstCall);
    this.polls.push(poll);
    if (poll.status === "finished") this.seen ??= this.#session.observe(this.prepared, poll, this.#overlapping);
    return poll;
  }

  /** Polls until `reached` holds or the execution ends, is paused or refuses. One that gets nowhere fails the case. */
  async pollUntil(reached: (poll: Poll) => boolean, { maxFuel, tickets }: PollOptions = {}): Promise<Poll> {
    const { host, context } = this.#session;
    for (let count = 1, idle = 0; ; count++) {
      const [fuel, calls] = [this.fuel, host.trace.length];
      const poll = await this.poll(maxFuel);
      if (poll.status !== "yielded" || reached(poll)) return poll;
      const called = host.trace.slice(calls).some((call) => isEffect(call) || call.method === "audit.submit");
      idle = called || this.fuel > fuel ? 0 : idle + 1;
      if (idle === IDLE_POLLS || count === MOST_POLLS) this.#fail("progress", `still ${stateOf(poll)}`);
      if (count % 500 === 0) context.heartbeat(`poll ${count} of ${this.prepared.run.script}`);
      await tickets?.settle();
    }
  }

  /** Polls until it is in `state`, as `stateOf` names it; if it ends otherwise, so does the case. */
  async reach(state: string, options: PollOptions = {}): Promise<void> {
    const poll = await this.pollUntil((candidate) => stateOf(candidate) === state, options);
    if (stateOf(poll) !== state) this.#fail(state, stateOf(poll));
  }

  /** Polls to the end. */
  async finish(options: PollOptions = {}): Promise<Observation> {
    if (this.seen) return this.seen;
    const poll = await this.pollUntil(() => false, options);
    return this.seen ?? this.#fail("an outcome", stateOf(poll));
  }

  /** Cancels the token of a run that was given one. */
  async cancel(): Promise<void> {
    await this.#session.step("cancel", { token: this.prepared.request.token ?? "" });
  }

  pause(): Promise<StepResult<"pause">> {
    return this.#session.step("pause", { execution: this.name });
  }

  resume(): Promise<StepResult<"resume">> {
    return this.#session.step("resume", { execution: this.name });
  }

  async drop(): Promise<void> {
    await this.#session.step("dropExecution", { execution: this.name });
  }

  #checkSlice(poll: Poll, maxFuel: number | undefined, firstCall: number): void {
    const { host, findings, hasPrices } = this.#session;
    const after = usageOf(poll);
    // Only the first breach is told, and a panic may have lost the accounts.
    if (!after || findings.length > 0 || stateOf(poll) === "InternalFailure") return;
    const calls = host.trace.slice(firstCall);
    const hasLargeCharges = hasPrices || !this.prepared.link || calls.some(({ reply }) => reply.orders);
    const before = usageOf(this.polls.findLast(usageOf));
    findings.push(...sliceFindings(this.prepared, { maxFuel, before, after, calls, hasLargeCharges }));
  }

  #wakes(): number {
    return this.#session.host.calls("waker.wake").filter(({ params }) => params.target === this.name).length;
  }

  #fail(expected: string, actual: string): never {
    this.#session.notes[`last polls of ${this.name}`] = this.polls.slice(-10).map(stateOf).join(", ");
    this.#session.check("poll", false, expected, actual);
    throw new Stop("fail");
  }
}
