/** Linking as a step of its own, outside any execution. It has its own budget and no audit stream. */
import type { CancellationToken } from "../budgets/cancellation.ts";
import { Heap } from "../budgets/heap.ts";
import { type Budget, U64_MAX } from "../budgets/resources.ts";
import { CapabilitySet, grantsOf } from "../capabilities/set.ts";
import { createMeters } from "../execution/meters.ts";
import { Halt, type LinkError, type Outcome, outcomeOfThrown, type Stop } from "../execution/outcome.ts";
import { checkId } from "../execution/refusals.ts";
import type { EngineParts } from "../execution/request.ts";
import { Fiber, type Task } from "../execution/task.ts";
import { Ticket } from "../execution/ticket.ts";
import { Linker } from "./linker.ts";
import type { CompiledScript, LinkedScript } from "./script.ts";

export interface LinkRequest {
  /** A non-zero u128. The resolver sees it as the execution ID. */
  operationId: bigint;
  /** Default: the empty set. */
  capabilities?: CapabilitySet | undefined;
  budget?: Budget | undefined;
  cancellation?: CancellationToken | undefined;
}

export type LinkResult = { ok: true; linked: LinkedScript } | { ok: false; error: LinkError };

function linkErrorOf(outcome: Outcome): LinkError {
  if (outcome.kind === "HostError") return { kind: "Resolve", error: outcome.error };
  return outcome.kind === "LinkError" ? outcome.error : (outcome as Stop);
}

export function linkNow(engine: EngineParts, script: CompiledScript, request: LinkRequest): LinkResult {
  checkId("operation_id", request.operationId);
  if (script.engine !== engine) return { ok: false, error: { kind: "EngineMismatch" } };
  const meters = createMeters(request.operationId, engine.clock, new Heap(), request);
  const linker = new Linker(meters, grantsOf(request.capabilities ?? CapabilitySet.empty()));
  let linked: LinkedScript | undefined;
  function* link(): Task<void> {
    linked = yield* linker.link(script);
  }
  const fiber = new Fiber(link());
  try {
    while (!linked) {
      meters.control.check();
      meters.fuel.beginSlice(U64_MAX);
      if (fiber.resume() instanceof Ticket) engine.clock.idle?.();
    }
    return { ok: true, linked };
  } catch (thrown) {
    const outcome = outcomeOfThrown(thrown);
    fiber.abort(new Halt(outcome));
    return { ok: false, error: linkErrorOf(outcome) };
  }
}
