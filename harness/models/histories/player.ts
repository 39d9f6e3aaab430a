/** Takes a history's steps on an engine. */
import type { HostMethod } from "../../../adapter/host.ts";
import type { Order } from "../../../adapter/orders.ts";
import type { ExecutionRequest } from "../../../adapter/requests.ts";
import type { StepResult } from "../../../adapter/steps.ts";
import type { Fake } from "../../../fakes/host.ts";
import { stateOf } from "../../drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../../drivers/embedding/session.ts";
import { Tickets } from "../../drivers/embedding/tickets.ts";
import { isEffect } from "../../rows/calls.ts";
import { type Ending, endingOf } from "../../rows/outcomes.ts";
import { type EngineName, engineOf, isCooperative, ownerOf } from "./authority.ts";
import { Judge, type Repeatable } from "./judge.ts";
import { Objects } from "./objects.ts";
import { argumentsOf } from "./predict.ts";
import { Run } from "./run.ts";
import { type ContextName, type History, type RunStep, type Step, showStep } from "./schema.ts";
import { stampingFake } from "./stamping.ts";
import { scriptOf } from "./statements.ts";

/** Past the default deadline too. */
const LEAP_NANOS = 31e9;
const OWN_DEADLINE_NANOS = 1000;
const SHORT_SLICE = "40";
const LONG_SLICE = "4000";
const MOST_ROUNDS = 2000;
const ADVANCING_ROUNDS = 6;
const MOST_REPEATS = 3;
const NOBODY: RunStep = { do: "run", context: "a", script: 0, set: "none" };
const MAY_PEND = /^(clock\.now|stdin\.readLine|dir\.|file\.(read|write)|resolver\.resolve|function\.call)/;

export class Player {
  readonly #session: Session;
  readonly #history: History;
  readonly #fake: Fake = stampingFake(() => this.#caller);
  readonly #objects: Objects;
  readonly #judge: Judge;
  readonly #tickets: Tickets;
  readonly #contexts = new Map<ContextName, string>();
  readonly #poisoned = new Set<ContextName>();
  readonly #unaudited = new Set<EngineName>();
  readonly #live = new Map<ContextName, Run>();
  /** The last link of each compiled script. */
  readonly #links = new Map<string, Run>();
  readonly #tokens = new Set<string>();
  readonly #log: string[] = [];
  /** Answers for the calls that come outside any link or execution. */
  readonly #nobody = new Run(0, NOBODY, []);
  #caller = this.#nobody;
  #requests = 0;
  #cancels = 0;
  #now = 0;

  constructor(session: Session, history: History) {
    this.#session = session;
    this.#history = history;
    this.#objects = new Objects(session, history.phase, this.#fake);
    this.#judge = new Judge(session, history.phase);
    this.#tickets = new Tickets(session, (method) => this.#beforeCall(method));
  }

  /** After the steps, each context shows what it holds, and some runs are repeated on new objects. */
  async play(): Promise<void> {
    const { phase, steps } = this.#history;
    try {
      if (phase >= 3) await this.#session.step("setClock", { clock: MANUAL_CLOCK, nanos: "0" });
      for (const step of steps) await this.#take(step);
      for (const context of this.#contexts.keys()) await this.#finish(context);
      for (const context of [...this.#contexts.keys()]) {
        await this.#begin({ do: "run", context, script: -1, set: "printer" }, ["show-all"]);
      }
      for (const repeatable of this.#judge.repeatable.slice(-MOST_REPEATS)) await this.#repeat(repeatable);
    } finally {
      this.#session.notes["what happened"] = this.#log.join("\n");
    }
  }

  async #take(step: Step): Promise<void> {
    if ("script" in step) return this.#begin(step, this.#history.scripts[step.script] ?? []);
    this.#log.push(showStep(step));
    if ("context" in step) return this.#control(step.do, step.context);
    await this.#as(this.#nobody, async () => {
      if (step.do === "change-builders") await this.#objects.changeBuilders();
      else if (step.do === "set-variables") await this.#objects.setVariables();
      else if (step.do === "compile-invalid") await this.#objects.compileInvalid();
      else if (step.do === "expire") await this.#session.step("setClock", this.#expire());
      else await this.#token(this.#cancels).then(() => this.#session.step("cancel", this.#cancel()));
    });
    this.#judge.calls(this.#nobody);
  }

  async #control(
    move: Exclude<Extract<Step, { context: unknown }>, RunStep>["do"],
    context: ContextName,
  ): Promise<void> {
    const run = this.#live.get(context);
    if (move === "clear") await this.#clear(context);
    else if (move === "finish" || move === "replace") await this.#finish(context);
    else if (run && move === "poll") await this.#advance(run);
    else if (run && move === "drop") {
      run.stop("Cancelled", this.#session.host.trace.length);
      await this.#end(run, { kind: "Cancelled" });
      // A drop may cancel the token or leave it. Once the host has cancelled it too, the two look alike.
      if (run.token === `token#${this.#cancels}`) await this.#take({ do: "cancel" });
    } else if (run && (move === "pause" || move === "resume")) {
      // What these answer is for the schedules to judge.
      await this.#as(run, () => this.#session.step(move, { execution: run.id }));
    }
    if (move === "replace") this.#discard(context);
  }

  async #clear(context: ContextName): Promise<void> {
    // One that is stopping may have let go of its context already.
    if (this.#live.get(context)?.mustNotCommit) await this.#finish(context);
    const reply = await this.#objects.optional("clearUserState", { context: await this.#context(context) });
    if (!reply) return;
    const expected = this.#live.has(context) || this.#poisoned.has(context) ? "refused" : "ok";
    this.#judge.require("clear_user_state", reply.status === expected, expected, reply.status);
    if (reply.status === "ok") this.#judge.forget(context);
  }

  /** A step that must be refused is tried, and then taken again once nothing stands in its way. */
  async #begin(step: RunStep, script: string[]): Promise<void> {
    const { context, trouble } = step;
    if (this.#live.get(context)?.mustNotCommit) await this.#finish(context);
    const run = new Run(++this.#requests, step, script);
    this.#log.push(`request ${run.number}: ${step.script < 0 ? `show what ${context} holds` : showStep(step)}`);
    const foreign = trouble?.kind === "foreign-script";
    const barred = foreign || this.#live.has(context) || this.#poisoned.has(context);
    const handles = { engine: await this.#objects.engine(run.engine), context: await this.#context(context) };
    const request = await this.#requestOf(run);
    const program = await this.#programOf(run, request, barred);
    if (!program) return;

    const blocking = step.do === "run" && "linked" in program && this.#liveOn(run).length === 0;
    run.firstCall = this.#session.host.trace.length;
    if (!barred) this.#prepareSink(run);
    const reply = await this.#as<StepResult<"run" | "start">>(run, () =>
      blocking
        ? this.#session.step("run", { ...handles, linked: program.linked, request })
        : this.#session.step("start", { ...handles, execution: run.id, program, request }),
    );
    if (barred) {
      this.#judge.calls(run);
      const mismatch = foreign && reply.status === "finished" && reply.outcome.kind === "LinkError";
      this.#judge.require("start", reply.status === "refused" || mismatch, "refused", reply.status);
      await this.#finish(context);
      if (this.#poisoned.has(context)) this.#discard(context);
      return this.#begin({ ...step, trouble: foreign ? undefined : trouble }, script);
    }
    if (reply.status === "finished") return this.#end(run, endingOf(reply.outcome), reply);
    if (reply.status === "refused") {
      const { kind } = reply.error;
      return this.#end(run, kind === "AuditUnavailable" ? { kind: "AuditFailure" } : { kind: "Refused", code: kind });
    }
    this.#live.set(context, run);
    if (step.do !== "start") await this.#finish(context);
  }

  async #requestOf(run: Run): Promise<ExecutionRequest> {
    const { trouble, controlled } = run.step;
    if (trouble?.kind === "cancelled-token") {
      if (this.#cancels === 0) await this.#take({ do: "cancel" });
      run.token = await this.#token(this.#cancels - 1);
      run.stop("Cancelled", 0);
    } else if (controlled || trouble?.kind === "cancel") run.token = await this.#token(this.#cancels);
    const timed = controlled && this.#history.phase >= 3;
    const deadline = timed ? { clock: MANUAL_CLOCK, at: `${this.#now + OWN_DEADLINE_NANOS}` } : undefined;
    return {
      executionId: run.id,
      capabilities: await this.#objects.set(run.set),
      arguments: argumentsOf(run),
      budget: deadline || trouble?.kind === "limit" ? { limits: run.limits, deadline } : undefined,
      token: run.token,
    };
  }

  /** Undefined if the link failed, which is the end of the run. */
  async #programOf(
    run: Run,
    { budget, token }: ExecutionRequest,
    barred: boolean,
  ): Promise<{ linked: string } | { script: string } | undefined> {
    const { step } = run;
    const foreign = step.trouble?.kind === "foreign-script";
    const context = foreign ? (step.context === "d" ? "a" : "d") : step.context;
    const { script, sourceHash } = await this.#objects.compiled(engineOf(context), scriptOf(run.script).source);
    run.sourceHash = sourceHash;
    if (step.link === "unlinked" && !foreign) return { script };
    const last = step.link ? undefined : this.#links.get(script);
    const set = step.link === "unlinked" ? step.set : (step.link ?? step.set);
    // A link has the run's token and budget, which must not stay with the linked script.
    const trouble = step.trouble?.kind.endsWith("-module") ? step.trouble : undefined;
    const link =
      last ?? new Run(++this.#requests, { do: "run", context, script: step.script, set, trouble }, run.script);
    run.link = link;
    const linked = `linked#${link.number}`;
    if (last) return { linked };
    const [engine, capabilities] = [await this.#objects.engine(link.engine), await this.#objects.set(set)];
    const params = { linked, engine, script, operationId: link.id, capabilities, budget, token };
    const reply = await this.#as(link, () => this.#session.step("link", params));
    this.#judge.calls(link);
    if (reply.status === "ok") {
      link.graphHash = reply.graphHash;
      this.#links.set(script, link);
      return { linked };
    }
    run.text = JSON.stringify(reply);
    run.ending = reply.status === "failed" ? endingOf(reply.error) : { kind: "Refused", code: reply.error.kind };
    this.#log.push(`request ${run.number} does not link: ${run.ending.kind}`);
    if (!barred) this.#judge.ended(run, false);
    return undefined;
  }

  async #poll(run: Run, maxFuel: string): Promise<string> {
    const issued = this.#tickets.issued.length;
    const reply = await this.#as(run, async () => {
      for (const ticket of run.tickets.filter(({ completed }) => !completed && run.stoppedAt === undefined)) {
        await this.#tickets.complete(ticket);
        await this.#tickets.wake(ticket);
      }
      return this.#session.step("poll", { execution: run.id, maxFuel });
    });
    run.tickets.push(...this.#tickets.issued.slice(issued));
    const state = stateOf(reply);
    if (reply.status === "finished") await this.#end(run, endingOf(reply.outcome), reply);
    // A pause or resume may have met the stop, and ended it.
    else if (state === "refused Terminal") await this.#end(run, { kind: [...run.stops].at(-1) ?? "Refused" });
    return state;
  }

  /** Polls until it has called the host again, so that it rests in the middle of its script. */
  async #advance(run: Run): Promise<void> {
    const effects = (): number => run.calls.filter(isEffect).length;
    const before = effects();
    for (let round = 0; round < ADVANCING_ROUNDS && effects() === before; round++) {
      for (const each of this.#liveOn(run)) await this.#poll(each, SHORT_SLICE);
    }
  }

  /** Others take their turns too, since they may hold its slot or be ahead of it. */
  async #finish(context: ContextName): Promise<void> {
    const wanted = this.#live.get(context);
    for (let round = 0; wanted && !wanted.ending; round++) {
      this.#judge.require("progress", round < MOST_ROUNDS, `request ${wanted.number} ends`, "it does not");
      for (const run of this.#liveOn(wanted)) {
        const state = await this.#poll(run, round < 2 ? SHORT_SLICE : LONG_SLICE);
        if (state === "paused" || state === "refused InvalidState") await this.#control("resume", run.step.context);
      }
    }
  }

  async #end(run: Run, ending: Ending, reply?: Extract<StepResult<"run">, { status: "finished" }>): Promise<void> {
    const { context } = run.step;
    const wasLive = this.#live.delete(context);
    if (wasLive) await this.#as(run, () => this.#session.step("dropExecution", { execution: run.id }));
    Object.assign(run, { ending, usage: reply?.usage, text: reply ? JSON.stringify([reply.outcome, reply.text]) : "" });
    this.#log.push(`request ${run.number} ends: ${ending.kind}`);
    const { sink } = this.#session;
    run.mustNotCommit ||= sink.failed.has(run.id);
    // An engine may refuse more work once its sink has failed.
    if (sink.failed.has(run.id) || this.#unaudited.has(run.engine)) run.stops.add("AuditFailure");
    if (ending.kind === "AuditFailure") this.#unaudited.add(run.engine);
    if (ending.kind === "InternalFailure") this.#poisoned.add(context);
    this.#judge.ended(run, true);
  }

  async #repeat(repeatable: Repeatable): Promise<void> {
    const { step, script: statements, link, number } = repeatable.run;
    const run = new Run(++this.#requests, { ...step, pends: false }, statements);
    this.#log.push(`request ${run.number}: request ${number} again, on new objects`);
    const session: Session = this.#session;
    const name = `new#${run.number}`;
    const objects = new Objects(session, this.#history.phase, this.#fake, `${name}/`);
    const engine = await objects.engine(run.engine);
    const { script } = await objects.compiled(run.engine, scriptOf(statements).source);
    const handles = { engine, context: await session.createContext(name, engine) };
    const request = { executionId: run.id, capabilities: await objects.set(run.set), arguments: argumentsOf(run) };
    const reply = await this.#as<StepResult<"poll">>(run, async () => {
      if (link !== repeatable.run) {
        const capabilities = await objects.set(link.set);
        session.need(
          "link",
          await session.step("link", { linked: name, engine, script, operationId: run.id, capabilities }),
        );
        return session.step("run", { ...handles, linked: name, request });
      }
      session.need("start", await session.step("start", { ...handles, execution: name, program: { script }, request }));
      for (let round = 0; ; round++) {
        const poll = await session.step("poll", { execution: name });
        if (poll.status !== "yielded" || round === MOST_ROUNDS) return poll;
      }
    });
    this.#judge.repeated(repeatable, reply.status === "finished" ? reply.usage : undefined);
  }

  /** Sets off the caller's trouble when its call comes, and tells whether this call is to pend. */
  #beforeCall(method: HostMethod): boolean {
    const run = this.#caller;
    const { trouble, step } = run;
    const owner = method === "function.call" ? run.engine : ownerOf(run.set);
    if (!trouble || !("at" in trouble) || trouble.kind === "host-error") {
      return (
        Boolean(step.pends) && this.#live.get(step.context) === run && MAY_PEND.test(method) && isCooperative(owner)
      );
    }
    const { host, embedding } = this.#session;
    const name = trouble.kind === "expire" ? "setClock" : trouble.kind;
    const counts =
      MAY_PEND.test(method) || method === "stdout.write" || (method === "audit.submit" && name !== "panic");
    if (!counts || ++run.chances !== trouble.at || !embedding.description.orders.includes(name)) return false;
    if (name === "cancel" && run.token !== `token#${this.#cancels}`) return false;
    const stops = { cancel: "Cancelled", setClock: "DeadlineExceeded", panic: "InternalFailure" } as const;
    run.stop(stops[name], host.trace.length + 1, method);
    const details =
      name === "panic" ? { message: "the host panicked" } : name === "cancel" ? this.#cancel() : this.#expire();
    host.inject({ method, nth: 1, orders: [{ order: name, ...details } as Order] });
    return false;
  }

  #prepareSink({ trouble, id, stops }: Run): void {
    const { sink } = this.#session;
    if (trouble?.kind === "sink-error") sink.fault = { kind: "fails-once", executionId: id, at: trouble.event };
    if (trouble?.kind !== "short-acks") return;
    sink.acksOneAtATime.add(id);
    // An engine may take a short acknowledgement for an error.
    stops.add("AuditFailure");
  }

  /** Notes that the current token is being cancelled. Later runs get a new one. */
  #cancel(): { token: string } {
    const token = `token#${this.#cancels++}`;
    this.#stopOthers("Cancelled", (run) => run.token === token);
    return { token };
  }

  #expire(): { clock: string; nanos: string } {
    this.#now += LEAP_NANOS;
    this.#stopOthers("DeadlineExceeded", () => true);
    return { clock: MANUAL_CLOCK, nanos: `${this.#now}` };
  }

  #stopOthers(kind: Ending["kind"], affected: (run: Run) => boolean): void {
    for (const run of this.#live.values()) {
      if (run !== this.#caller && affected(run)) run.stop(kind, this.#session.host.trace.length);
    }
  }

  async #token(serial: number): Promise<string> {
    const token = `token#${serial}`;
    if (!this.#tokens.has(token)) await this.#session.step("createToken", { token });
    this.#tokens.add(token);
    return token;
  }

  async #context(name: ContextName): Promise<string> {
    const known = this.#contexts.get(name);
    if (known) return known;
    const handle = `${name}#${this.#log.length}`;
    this.#contexts.set(name, handle);
    return this.#session.createContext(handle, await this.#objects.engine(engineOf(name)));
  }

  /** The next step that names this context gets a new one. */
  #discard(context: ContextName): void {
    this.#contexts.delete(context);
    this.#poisoned.delete(context);
    this.#judge.forget(context);
  }

  #liveOn({ engine }: Run): Run[] {
    return [...this.#live.values()].filter((run) => run.engine === engine);
  }

  /** Puts the host calls that `action` causes down to `run`. */
  async #as<T>(run: Run, action: () => Promise<T>): Promise<T> {
    const { trace } = this.#session.host;
    const first = trace.length;
    this.#caller = run;
    const result = await action();
    this.#caller = this.#nobody;
    run.calls.push(...trace.slice(first));
    return result;
  }
}
