import type { Death } from "./case.ts";

export { NotImplemented } from "../adapter/not-implemented.ts";

/** The target cannot be loaded or started, or the user's input is wrong: exit 2. */
export class CannotRun extends Error {}

/** The adapter threw, or sent something that breaks the contract's schema. */
export class AdapterFault extends Error {}

/** The engine's process ended or stopped answering, where that is not the case's own process. */
export class EngineDied extends Error {
  readonly death: Death;

  constructor(message: string, death: Death) {
    super(message);
    this.death = death;
  }
}
