import { createHmac, randomBytes } from "node:crypto";
import { ConfigError } from "../execution/refusals.ts";
import type { AuditField, AuditSink, Payload } from "./events.ts";

const DEFAULT_MAX_EVENTS = 100_000;
const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
const FEWEST_EVENTS = 4;

export interface AuditOptions {
  sink: AuditSink;
  /** For each execution. */
  maxEvents?: number | undefined;
  maxBytes?: number | undefined;
  /** Unix nanoseconds for timestamps. Default: the system's. */
  clock?: (() => bigint) | undefined;
}

/** What the audit trails of one engine share: the sink, the limits and the redaction policy. */
export class AuditService {
  readonly sink: AuditSink;
  readonly maxEvents: number;
  readonly maxBytes: number;
  readonly clock: () => bigint;
  readonly redactionPolicyId = "default-v1";
  /** Secret and random, so that nobody can test a guess at a path against its digest. */
  readonly #pathKey = randomBytes(32);

  constructor(options: AuditOptions, systemClock: () => bigint) {
    this.sink = options.sink;
    this.maxEvents = options.maxEvents ?? DEFAULT_MAX_EVENTS;
    this.maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;
    this.clock = options.clock ?? systemClock;
    if (this.maxEvents < FEWEST_EVENTS) throw new ConfigError("InvalidLimit", "max_events");
  }

  redact(parts: readonly Payload[]): AuditField[] {
    return parts.map((part) => {
      const sized = { class: part.class, originalBytes: BigInt(part.bytes) };
      if (!("text" in part)) return { ...sized, form: "Omitted" };
      if (part.class === "Path") return { ...sized, form: "HmacSha256", value: this.#digest(part.text) };
      return { ...sized, form: "Revealed", value: part.text };
    });
  }

  #digest(path: string): string {
    return createHmac("sha256", this.#pathKey).update(path).digest("hex");
  }
}
