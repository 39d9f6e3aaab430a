import type { CapabilityKind, DenialCode } from "../../adapter/names.ts";
import type { Payload } from "../audit/events.ts";
import type { Amounts } from "../budgets/resources.ts";
import type { Task } from "../execution/task.ts";
import type { AdapterError } from "./adapter-error.ts";
import type { Denied } from "./authorize.ts";
import type { OpenCall } from "./open-call.ts";

/** One attempt to reach outside, as the dispatcher sees it. */
export interface HostCall<Authority, Result> {
  /** The builtin's or host function's name, or `import`. */
  name: string;
  capability: CapabilityKind;
  authority: Authority | Denied;
  /** What the decision is about. */
  resource?: Payload[];
  request: Payload[];
  /** Whether it leaves something behind that a rollback cannot undo. */
  changesHost?: boolean;
  /** Imports have budgets of their own, and are not billed as host calls. */
  unmetered?: boolean;
  /** Billed, like `amounts`, only if it is granted. */
  fuel?: bigint;
  amounts?: Amounts;
  /** The response counts as input too. */
  readsInput?: boolean;
  maxResponseBytes?: bigint | undefined;
  perform(authority: Authority, call: OpenCall): Task<Result>;
  response?(result: Result): Payload[];
}

/** A control stop is never among these: it is thrown, and ends the execution. */
export type HostCallResult<Result> =
  { status: "ok"; value: Result } | { status: "denied"; code: DenialCode } | { status: "failed"; error: AdapterError };

/** The `perform` of a call that the engine answers by itself. */
// biome-ignore lint/correctness/useYield: it has nothing to wait for
export function* done<Result>(result: Result): Task<Result> {
  return result;
}
