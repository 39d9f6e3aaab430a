/** An execution whose audit stream is checked when it ends. */

import type { HostMethod } from "../../../adapter/host.ts";
import { eventsIn, type SinkFaultKind } from "../../../fakes/audit.ts";
import { Execution } from "../../drivers/embedding/execution.ts";
import type { Observation, Prepared } from "../../drivers/embedding/observation.ts";
import { type Session, Stop } from "../../drivers/embedding/session.ts";
import { Tickets } from "../../drivers/embedding/tickets.ts";
import { completed, showOutcome } from "../../rows/outcomes.ts";
import type { EngineSetup, Expectation, Run } from "../../rows/schema.ts";
import { streamFindings } from "./checker/index.ts";
import { type LateAck, type Stream, showEvent } from "./checker/stream.ts";

/** A script, the engine that it needs, and how it is driven. Default: through `run`. */
export interface Subject extends EngineSetup, Run {
  /** `unlinked` links as it is polled, which is the only way for imports to be in the stream. */
  polled?: "linked" | "unlinked";
  maxFuel?: number;
  /** Cooperative fakes answer these with `pending`. */
  pends?: HostMethod[];
}

/** What a sound sink has had since call number `firstCall`. An execution with no outcome was dropped, and so cancelled. */
export function streamOf(session: Session, prepared: Prepared, firstCall: number, seen?: Observation): Stream {
  const { request, compiled, link, run } = prepared;
  const calls = session.host.trace.slice(firstCall);
  return {
    calls,
    events: eventsIn(calls, request.executionId),
    lateAcks: new Map(),
    outcome: seen?.reply.status === "finished" ? seen.reply.outcome.kind : "Cancelled",
    usage: seen?.usage,
    cutShort: false,
    backend: session.backend,
    limits: run.limits ?? {},
    languageRevision: session.embedding.description.languageRevision,
    sourceHash: compiled.status === "ok" ? compiled.sourceHash : "",
    graphHash: link?.status === "ok" ? link.graphHash : undefined,
  };
}

export class Audited {
  readonly subject: Subject;
  readonly prepared: Prepared;
  readonly lateAcks = new Map<string, LateAck>();
  /** Set once the sink has failed. */
  cutShort = false;
  /** The sink failed so late that the Terminal of a completed run may already have been written. */
  terminalInDoubt = false;
  readonly #session: Session;
  readonly #context: string | undefined;
  /** A separate link has no stream, so its resolver calls are not this execution's. */
  readonly #firstCall: number;
  #execution: Execution | undefined;
  #seen: Observation | undefined;

  private constructor(session: Session, subject: Subject, prepared: Prepared, context: string | undefined) {
    this.#session = session;
    this.subject = subject;
    this.prepared = prepared;
    this.#context = context;
    this.#firstCall = session.host.trace.length;
  }

  /** On an engine that has been built with a sink. */
  static async prepare(session: Session, subject: Subject, context?: string): Promise<Audited> {
    const prepared = await session.prepare(subject, { link: subject.polled !== "unlinked" });
    session.need("compile", prepared.compiled);
    if (prepared.link) session.need("link", prepared.link);
    return new Audited(session, subject, prepared, context);
  }

  /** Builds the engine too. */
  static async build(session: Session, subject: Subject): Promise<Audited> {
    await session.build({ ...subject, audit: subject.audit ?? {} });
    return Audited.prepare(session, subject);
  }

  async start(): Promise<Execution> {
    this.#execution = await Execution.tryStart(this.#session, this.prepared, { context: this.#context });
    return this.#execution;
  }

  /** Drives it to its end, from wherever it is. */
  async finish(): Promise<Observation> {
    const { polled, maxFuel, pends } = this.subject;
    if (!polled && !this.#execution) this.#seen = await this.#session.execute(this.prepared, this.#context);
    else {
      const tickets = pends && new Tickets(this.#session, (method) => pends.includes(method));
      const execution = this.#execution ?? (await this.start());
      const { started } = execution;
      this.#seen = await (started.status === "ok"
        ? execution.finish({ maxFuel, tickets })
        : this.#session.observe(this.prepared, started));
    }
    return this.#seen;
  }

  /** Notes that the sink has now acknowledged the batch that it answered with this ticket, by default whole. */
  acknowledged(ticket: string, through?: number): void {
    this.lateAcks.set(ticket, { at: this.#session.host.trace.length - this.#firstCall, through });
  }

  /** Makes the sink go wrong in this execution, at the event with this number or name. */
  breakSink(kind: SinkFaultKind, at: NonNullable<Session["sink"]["fault"]>["at"]): void {
    this.#session.sink.fault = { kind, executionId: this.prepared.request.executionId, at };
  }

  /** The stream so far. */
  stream(): Stream {
    if (this.#seen && this.#seen.reply.status !== "finished") {
      this.#session.check("outcome", false, "an execution that ends", showOutcome(this.#seen.ending));
      throw new Stop("fail");
    }
    const stream = streamOf(this.#session, this.prepared, this.#firstCall, this.#seen);
    const { events } = stream;
    const end = this.terminalInDoubt ? events.findIndex(({ event }) => event.name === "Terminal") : -1;
    return {
      ...stream,
      events: end < 0 ? events : events.slice(0, end),
      lateAcks: this.lateAcks,
      yields: this.#execution?.polls.flatMap((poll) => (poll.status === "yielded" ? poll.reason : [])),
      cutShort: this.cutShort,
    };
  }

  /** Applies the checker. A breach ends the case: what it would go on to ask presumes a sound stream. */
  check(): Stream {
    const stream = this.stream();
    const { notes, findings } = this.#session;
    const shown = stream.events.filter(({ event }) => event.name !== "BudgetCharged");
    if (findings.length === 0) notes["audit stream, less its charges"] = shown.slice(0, 100).map(showEvent).join("\n");
    if (findings.push(...streamFindings(stream)) > 0) throw new Stop("fail");
    return stream;
  }

  /** Finishes and checks it. How the script ends is another case's business, so a wrong outcome only blocks. */
  async endsAs(outcome: Expectation["outcome"] = completed): Promise<Stream> {
    this.#session.given(await this.finish(), { outcome });
    return this.check();
  }
}

/** Builds an engine with a sink, runs the subject, and checks its stream. */
export async function audit(session: Session, subject: Subject, outcome?: Expectation["outcome"]): Promise<Stream> {
  return (await Audited.build(session, subject)).endsAs(outcome);
}
