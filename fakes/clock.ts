import type { HostResult, HostValue } from "../adapter/host.ts";
import { type Fake, ok } from "./host.ts";

export interface ClockSpec {
  unixSeconds: number;
  /** The fraction of a second. */
  nanos?: number;
  /** How far it moves after each reading. */
  stepSeconds?: number;
}

export function fixedClock(unixSeconds: number, nanos = 0): ClockSpec {
  return { unixSeconds, nanos };
}

export function steppingClock(unixSeconds: number, stepSeconds: number): ClockSpec {
  return { unixSeconds, stepSeconds };
}

export class FakeClock implements Fake {
  readonly #spec: ClockSpec;
  #readings = 0;

  constructor(spec: ClockSpec) {
    this.#spec = spec;
  }

  "clock.now"(): HostResult<HostValue<"clock.now">> {
    const { unixSeconds, nanos = 0, stepSeconds = 0 } = this.#spec;
    return ok({ unixSeconds: String(unixSeconds + stepSeconds * this.#readings++), nanos });
  }
}
