/** Makes a schedule's moves on one execution whose audit sink has begun to answer by ticket. */
import type { AuditEnvelope } from "../../../adapter/audit.ts";
import type { HostParams } from "../../../adapter/host.ts";
import { hostError, ok } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { DEADLINE } from "../../catalog/stops.ts";
import { type Execution, stateOf } from "../../drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session, Stop } from "../../drivers/embedding/session.ts";
import { Tickets } from "../../drivers/embedding/tickets.ts";
import { showOutcome } from "../../rows/outcomes.ts";
import { lines } from "../../rows/script.ts";
import { Audited } from "../audit/audited.ts";
import { needsAudit } from "../audit/checker/delivery.ts";
import { TERMINAL } from "./tracked.ts";

/** The sink answers each waiting batch: for all of it, for its first new event only, or with an error. */
export const SINK_VERBS = ["ack", "ack-one", "fail"] as const;
export const STALLS = ["ExecutionStarted", "CapabilityDecision", "Yielded", "HostCallFinished", "Terminal"] as const;

/** The first call is answered by ticket, and the second at once. */
export const STALLED_SCRIPT = lines("let committed = true", "fetch(1)", "fetch(2)");
const FETCHES = 2;

export class StalledChecker {
  readonly #session: Session;
  readonly #audited: Audited;
  /** Set by `open`, once the sink is in place. */
  #execution!: Execution;
  readonly #tickets: Tickets;
  /** Set once the sink answers by ticket. */
  #waiting: { ticket: string; events: AuditEnvelope[] }[] | undefined;
  #released = false;
  #acknowledged = -1;
  #paused = false;
  #dropped = false;
  #stopped = false;
  readonly #outcomes = new Set(["Completed"]);

  private constructor(session: Session, audited: Audited, tickets: Tickets) {
    this.#session = session;
    this.#audited = audited;
    this.#tickets = tickets;
  }

  /** Runs until the sink is handed an event named `stall`. */
  static async open(session: Session, stall: (typeof STALLS)[number]): Promise<StalledChecker> {
    const audited = await Audited.build(session, {
      script: STALLED_SCRIPT,
      register: [{ name: "fetch", cooperative: true }],
      grant: { functions: ["fetch"] },
      admission: { maxActive: 1, maxQueued: 0 },
      manualClock: true,
      deadline: DEADLINE,
      token: "live",
    });
    const tickets: Tickets = new Tickets(session, (method) => method === "function.call" && !tickets.issued.length);
    const checker = new StalledChecker(session, audited, tickets);
    session.host.add("audit", { "audit.submit": (params) => checker.#submit(params, stall) });
    session.notes["the sink pends from"] = stall;
    checker.#execution = await audited.start();
    session.need("start", checker.#execution.started);
    await checker.#execution.pollUntil(() => checker.#waiting !== undefined, { tickets });
    return checker;
  }

  async move(verb: string): Promise<void> {
    const { host, notes } = this.#session;
    notes["moves, once the sink pends"] = `${notes["moves, once the sink pends"] ?? ""}${verb}\n`;
    const first = host.trace.length;
    const mayWork = (verb === "poll" || verb === "advance") && !this.#paused && !this.#stopped;
    if (verb === "complete") await this.#tickets.settle();
    else if (verb === "ack" || verb === "ack-one" || verb === "fail") await this.#answer(verb);
    else if (!this.#dropped && !this.#execution.seen) await this.#control(verb);
    if (!mayWork) this.#requireNoEffects(first);
  }

  /** Lets the sink catch up and the execution end, then uses its context and its slot again. */
  async finish(): Promise<void> {
    const session = this.#session;
    const first = session.host.trace.length;
    this.#released = true;
    await this.#answer("ack");
    if (this.#paused) await this.move("resume");
    if (!this.#dropped && !this.#execution.seen) {
      const last = await this.#execution.pollUntil(() => false, { tickets: this.#tickets });
      // A pause or resume may have met the stop, and ended it.
      const ended = last.status === "finished" || (stateOf(last) === TERMINAL && this.#outcomes.size > 1);
      this.#require("poll", ended, "an outcome", stateOf(last));
    }
    if (this.#stopped) this.#requireNoEffects(first);
    const kind = this.#execution.seen?.ending.kind;
    if (kind) {
      this.#require("outcome", this.#outcomes.has(kind), [...this.#outcomes].join(" or "), kind);
      await this.#audited.finish();
    }
    if (!this.#dropped) await this.#execution.drop();
    const forgotten = this.#tickets.open.some((ticket) => !this.#tickets.wasCancelled(ticket));
    this.#require("ticket", !forgotten, "the pending call is cancelled", "the adapter was not told");
    // What was held up when it stopped may now wait in a queue of orphans.
    this.#audited.cutShort = kind !== "Completed";
    this.#audited.terminalInDoubt = !kind || kind === "AuditFailure";
    if (kind || this.#dropped) this.#audited.check();
    const fetches = session.host.calls("function.call").length;
    if (kind === "Completed") this.#require("calls", fetches === FETCHES, `${FETCHES} calls`, `${fetches}`);

    const { ending } = await session.run({ script: "committed" });
    const found = ending.code === "name" ? "undone" : ending.kind === "Completed" ? "kept" : showOutcome(ending);
    // An engine may refuse more work once its sink has failed.
    if (this.#audited.terminalInDoubt && /AuditUnavailable|AuditFailure/.test(found)) return;
    const mayBeKept = kind ? kind === "Completed" : this.#outcomes.has("Completed") && fetches === FETCHES;
    const allowed = [...(mayBeKept ? ["kept"] : []), ...(kind === "Completed" ? [] : ["undone"])];
    this.#require("context", allowed.includes(found), `what it did is ${allowed.join(" or ")}`, found);
  }

  async #control(verb: string): Promise<void> {
    const execution = this.#execution;
    if (verb === "poll" || verb === "advance") await execution.poll();
    else if (verb === "pause") this.#paused ||= (await execution.pause()).status === "ok";
    else if (verb === "resume") this.#paused &&= (await execution.resume()).status !== "ok";
    else if (verb === "expire") {
      await this.#session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${DEADLINE}` });
      this.#stopAs("DeadlineExceeded");
    } else if (verb === "cancel" || verb === "drop") {
      await (verb === "cancel" ? execution.cancel() : execution.drop());
      this.#dropped = verb === "drop";
      this.#stopAs("Cancelled");
    }
  }

  #stopAs(outcome: string): void {
    this.#stopped = true;
    this.#outcomes.add(outcome).add("AuditFailure");
    // Once the script has made its last call, its outcome may be settled.
    if (this.#session.host.calls("function.call").length < FETCHES) this.#outcomes.delete("Completed");
  }

  #submit(params: HostParams<"audit.submit">, stall: string) {
    const { events } = params;
    if (events.some(({ event }) => event.name === stall)) this.#waiting ??= [];
    if (!this.#waiting || this.#released) {
      this.#acknowledged = events.at(-1)?.sequence ?? this.#acknowledged;
      return this.#session.sink["audit.submit"](params);
    }
    const ticket = `batch#${this.#session.host.trace.length}`;
    this.#waiting.push({ ticket, events });
    return { status: "pending", ticket } as const;
  }

  async #answer(verb: (typeof SINK_VERBS)[number]): Promise<void> {
    const { executionId } = this.#audited.prepared.request;
    for (const { ticket, events } of this.#waiting?.splice(0) ?? []) {
      const last = events.at(-1)?.sequence ?? 0;
      const throughSequence = verb === "ack" ? last : Math.min(this.#acknowledged + 1, last);
      // An engine may take a short acknowledgement for an error.
      if (verb === "fail" || throughSequence < last) this.#outcomes.add("AuditFailure");
      if (verb === "fail") this.#outcomes.delete("Completed");
      else {
        this.#acknowledged = throughSequence;
        this.#audited.acknowledged(ticket, throughSequence);
      }
      const result = verb === "fail" ? hostError("sink_failed") : ok({ executionId, throughSequence });
      await this.#session.step("completeTicket", { ticket, result });
      await this.#session.step("wakeTicket", { ticket });
    }
  }

  #requireNoEffects(first: number): void {
    const effects = this.#session.host.trace.slice(first).filter(needsAudit).map(showRequest);
    this.#require("calls", effects.length === 0, "none but in a poll that may work", effects.join(", "));
  }

  #require(check: string, holds: boolean, expected: string, actual: string): void {
    if (!this.#session.check(check, holds, expected, actual)) throw new Stop("fail");
  }
}
