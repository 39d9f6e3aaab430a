import type { Death } from "./case.ts";

export { NotImplemented } from "../adapter/not-implemented.ts";

/** The target cannot be loaded or started, or the user's input is wrong: exit 2. */
export class CannotRun extends Error {}

/** The target is not as its user described it. It ends the whole run, from within a case too. */
export class TargetMistake extends CannotRun {}

/** Going on could harm what is not the kit's. */
export class UnsafeTarget extends TargetMistake {}

/** The adapter threw, or sent something that breaks the contract's schema. */
export class AdapterFault extends Error {
  /** For a failure's evidence: where in its own code the adapter threw, if it did so in this process. */
  get notes(): Record<string, string> {
    const lines = this.cause instanceof Error ? String(this.cause.stack).split("\n") : [];
    const frames = lines.filter((line) => /^\s+at /.test(line)).map((line) => line.trim());
    const kit = frames.findIndex((frame) => /Embedding\.step /.test(frame));
    const own = kit < 0 ? frames : frames.slice(0, kit);
    return own.length > 0 ? { thrown: own.join("\n") } : {};
  }
}

/** The engine's process ended or stopped answering, where that is not the case's own process. */
export class EngineDied extends Error {
  readonly death: Death;

  constructor(message: string, death: Death) {
    super(message);
    this.death = death;
  }
}
