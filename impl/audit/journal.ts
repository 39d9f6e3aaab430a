/** Numbers one execution's events and sees them acknowledged. Its first failure is final. */
import type { AuditFailureCause } from "../execution/outcome.ts";
import { Ticket } from "../execution/ticket.ts";
import { LANGUAGE_REVISION } from "../version.ts";
import type { AuditAck, AuditEnvelope, AuditEvent } from "./events.ts";
import type { AuditService } from "./service.ts";

const MAX_EVENT_BYTES = 60 * 1024;
const MAX_QUEUE_BYTES = 1024 * 1024;
const ENVELOPE_BYTES = 80;

/** Close to the size in CBOR, and the same for every run: each number counts as the widest. */
function encodedBytes(value: unknown): number {
  if (typeof value === "string") return 3 + Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 9;
  return Object.values(value).reduce<number>((sum, item) => sum + encodedBytes(item), 1);
}

export class Journal {
  failure: AuditFailureCause | undefined;
  readonly #service: AuditService;
  readonly #executionId: bigint;
  readonly #sourceHash: string;
  readonly #waker: () => void;
  /** Not yet acknowledged. */
  readonly #queue: AuditEnvelope[] = [];
  #queueBytes = 0;
  #count = 0;
  #bytes = 0;
  /** How many events were ever handed to the sink, and how many it must acknowledge before work goes on. */
  #sent = 0;
  #required = 0;
  #ticket: Ticket<AuditAck> | undefined;
  #sinkIsBroken = false;

  constructor(service: AuditService, executionId: bigint, sourceHash: string, waker: () => void) {
    this.#service = service;
    this.#executionId = executionId;
    this.#sourceHash = sourceHash;
    this.#waker = waker;
  }

  /** Whether work must wait for `settle`. */
  get needsAttention(): boolean {
    return this.failure !== undefined || this.#acknowledged < this.#required;
  }

  get waiting(): boolean {
    return this.#ticket !== undefined;
  }

  /** Adds all the events or, failing closed, none. `closing` is how many must still fit after them. */
  append(events: AuditEvent[], closing: number): boolean {
    const sizes = events.map((event) => ENVELOPE_BYTES + encodedBytes(event));
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    if (sizes.some((size) => size > MAX_EVENT_BYTES)) this.fail("EventTooLarge");
    if (this.#count + events.length + closing > this.#service.maxEvents) this.fail("BudgetExceeded");
    if (this.#bytes + bytes > this.#service.maxBytes) this.fail("BudgetExceeded");
    if (this.failure) return false;
    for (const event of events) this.force(event);
    return true;
  }

  /** For the events that open and close a stream or close a call, which even a failed stream has. */
  force(event: AuditEvent): void {
    const bytes = ENVELOPE_BYTES + encodedBytes(event);
    this.#queue.push({
      schemaVersion: 1,
      executionId: this.#executionId,
      sourceHash: this.#sourceHash,
      languageRevision: LANGUAGE_REVISION,
      sequence: this.#count++,
      timestamp: this.#service.clock(),
      event,
    });
    this.#bytes += bytes;
    this.#queueBytes += bytes;
    if (this.#queueBytes >= MAX_QUEUE_BYTES) this.requireAcknowledgement();
  }

  /** No work goes on until the sink has everything so far. */
  requireAcknowledgement(): void {
    this.#required = this.#count;
  }

  fail(cause: AuditFailureCause): void {
    this.failure ??= cause;
  }

  /** Delivers what is required. False while the sink's answer is pending. */
  settle(): boolean {
    if (this.#ticket?.ready) this.#collect(this.#ticket);
    while (!this.#ticket && !this.#sinkIsBroken && this.#acknowledged < this.#required) this.#submit();
    return !this.#ticket;
  }

  /** Stops waiting for the sink, for good. */
  abandon(cause: AuditFailureCause): void {
    this.fail(cause);
    this.#sinkIsBroken = true;
    const ticket = this.#ticket;
    this.#ticket = undefined;
    ticket?.cancel();
  }

  /** Offers a broken sink the end of the stream once, and does not wait for its answer. */
  offerRest(): void {
    if (this.#sent === this.#count) return;
    this.#submit();
    if (this.#ticket) this.abandon("SinkFailed");
  }

  get #acknowledged(): number {
    return this.#count - this.#queue.length;
  }

  #submit(): void {
    this.#sent = this.#count;
    try {
      const answer = this.#service.sink.submit([...this.#queue]);
      if (!(answer instanceof Ticket)) this.#acknowledge(answer);
      else if (answer.ready) this.#collect(answer);
      else {
        this.#ticket = answer;
        answer.registerWaker(this.#waker);
      }
    } catch {
      this.abandon("SinkFailed");
    }
  }

  #collect(ticket: Ticket<AuditAck>): void {
    const result = ticket.tryTake();
    this.#ticket = undefined;
    if (result?.ok) this.#acknowledge(result.value);
    else this.abandon("SinkFailed");
  }

  #acknowledge({ executionId, throughSequence }: AuditAck): void {
    const foreign = executionId !== this.#executionId;
    const unsent = throughSequence >= this.#sent;
    const noProgress = !(throughSequence >= this.#acknowledged);
    if (foreign || unsent || noProgress) {
      this.abandon("Protocol");
      return;
    }
    const acknowledged = this.#queue.splice(0, throughSequence + 1 - this.#acknowledged);
    for (const { event } of acknowledged) this.#queueBytes -= ENVELOPE_BYTES + encodedBytes(event);
  }
}
