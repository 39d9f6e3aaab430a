import type { HostParams, HostResult, HostValue } from "../adapter/host.ts";
import { type Fake, ok } from "./host.ts";
import { overLimit } from "./stops.ts";

/** The text of stdin, or `{ endless }`: that text repeated for ever. */
export type InputSpec = string | { endless: string };

/** Where an endless line is cut for an engine that sets no limit, or one above this. */
export const ENDLESS_BYTES = 1 << 20;

/** Reads line by line and stops before it would hold more than the engine's limit, as CAP 7 asks of an adapter. */
export class FakeInput implements Fake {
  /** Bytes handed to the engine, without terminators. */
  delivered = 0;
  readonly #spec: InputSpec;
  #offset = 0;

  constructor(spec: InputSpec) {
    this.#spec = spec;
  }

  "stdin.readLine"({ maxBytes }: HostParams<"stdin.readLine">): HostResult<HostValue<"stdin.readLine">> {
    const line = this.#nextLine();
    if (line === null) return ok({ line });
    const size = Buffer.byteLength(line);
    if (maxBytes !== null && size > Number(maxBytes)) return overLimit("InputBytes", maxBytes);
    this.delivered += size;
    return ok({ line });
  }

  #nextLine(): string | null {
    const spec = this.#spec;
    const text = typeof spec === "string" ? spec : spec.endless;
    if (typeof spec !== "string") {
      if (!text.includes("\n")) return text.repeat(Math.ceil(ENDLESS_BYTES / text.length));
      this.#offset %= text.length;
    }
    if (this.#offset >= text.length) return null;
    const newline = text.indexOf("\n", this.#offset);
    const line = newline < 0 ? text.slice(this.#offset) : text.slice(this.#offset, newline).replace(/\r$/, "");
    this.#offset = newline < 0 ? text.length : newline + 1;
    return line;
  }
}
