import { Arbitrary, type Random, Stream, Value } from "fast-check";
import { growProgram, type ProgramOptions } from "./generate.ts";
import { cutsOf } from "./shrink.ts";
import type { Program } from "./syntax.ts";

class Programs extends Arbitrary<Program> {
  readonly #options: ProgramOptions;

  constructor(options: ProgramOptions) {
    super();
    this.#options = options;
  }

  generate(random: Random): Value<Program> {
    return new Value(growProgram(random, this.#options), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Program {
    return (value as Partial<Program> | null)?.sort === "block";
  }

  /** The context is the number of the cut that last served. Those before it have just failed, so they come last. */
  shrink(program: Program, context: unknown): Stream<Value<Program>> {
    const cuts = [...cutsOf(program).entries()];
    const resume = typeof context === "number" ? context : 0;
    const ordered = [...cuts.slice(resume), ...cuts.slice(0, resume)];
    return new Stream(ordered.values()).map(([index, cut]) => new Value(cut(), index));
  }
}

/** Well-formed Tsumugi programs that end. `sourceOf` gives the text of one. */
export function programs(options: ProgramOptions): Arbitrary<Program> {
  return new Programs(options);
}
