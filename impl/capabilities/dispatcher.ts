/** The only way out of a script. Each call is billed, decided and audited here, in that order, before any effect. */
import { type CallEnd, payloadSize } from "../audit/events.ts";
import type { AuditTrail } from "../audit/trail.ts";
import type { Control } from "../budgets/control.ts";
import { type Fuel, HOST_CALL } from "../budgets/fuel.ts";
import type { Ledger } from "../budgets/ledger.ts";
import type { Amounts } from "../budgets/resources.ts";
import { Halt } from "../execution/outcome.ts";
import type { Task } from "../execution/task.ts";
import { AdapterError } from "./adapter-error.ts";
import { Denied } from "./authorize.ts";
import { CallContext } from "./call-context.ts";
import type { HostCall, HostCallResult } from "./host-call.ts";
import { OpenCall } from "./open-call.ts";

export class Dispatcher {
  audit: AuditTrail | undefined;
  readonly #executionId: bigint;
  readonly #control: Control;
  readonly #ledger: Ledger;
  readonly #fuel: Fuel;

  constructor(executionId: bigint, control: Control, ledger: Ledger, fuel: Fuel) {
    this.#executionId = executionId;
    this.#control = control;
    this.#ledger = ledger;
    this.#fuel = fuel;
  }

  /** Stops the execution unless a call that takes `amounts` could go ahead now. */
  ensure(amounts: Amounts): void {
    const { phase } = this.#ledger;
    this.#ledger.phase = "HostCall";
    this.#control.check();
    this.#ledger.ensure(amounts);
    this.#ledger.phase = phase;
  }

  *dispatch<Authority, Result>(call: HostCall<Authority, Result>): Task<HostCallResult<Result>> {
    const { phase } = this.#ledger;
    if (!call.unmetered) yield* this.#bill(call);
    this.audit?.callStarted(call, call.authority instanceof Denied ? call.authority.code : undefined);
    const result =
      call.authority instanceof Denied ? this.#deny(call.authority) : yield* this.#perform(call, call.authority);
    // The script sees nothing until the sink has the whole call.
    if (this.audit) yield "audit";
    this.#control.check();
    this.#ledger.phase = phase;
    return result;
  }

  /** A denied call pays for the attempt and its request, and for nothing more. */
  *#bill<Authority, Result>(call: HostCall<Authority, Result>): Task<void> {
    const granted = !(call.authority instanceof Denied);
    const fuel = HOST_CALL.amount + (granted ? (call.fuel ?? 0n) : 0n);
    const attempt = { HostCalls: 1n, HostRequestBytes: payloadSize(call.request) };
    const extra = granted ? call.amounts : undefined;
    this.ensure({ Fuel: fuel, ...attempt, ...extra });
    while (!this.#fuel.burn({ amount: fuel, reason: "HostCall" })) yield this.#fuel.signal;
    this.#ledger.phase = "HostCall";
    this.#ledger.spend(attempt, "HostCall");
    if (extra) this.#ledger.spend(extra, call.readsInput ? "Input" : "Output");
  }

  #deny({ code }: Denied): HostCallResult<never> {
    this.audit?.callFinished({ outcome: "Denied", errorCode: code, effectStatus: "None" }, []);
    return { status: "denied", code };
  }

  *#perform<Authority, Result>(call: HostCall<Authority, Result>, authority: Authority): Task<HostCallResult<Result>> {
    const context = new CallContext(this.#executionId, this.#control, this.#ledger);
    const open = new OpenCall(call, context, this.#control, this.#ledger);
    let effectStatus: CallEnd["effectStatus"] | undefined;
    try {
      // No effect starts until the sink has acknowledged the Allow.
      if (this.audit) yield "audit";
      const value = yield* open.run(call.perform(authority, open));
      effectStatus = call.changesHost ? "Committed" : "None";
      const response = call.response?.(value) ?? [];
      open.chargeResponse(payloadSize(response));
      this.audit?.callFinished({ outcome: "Success", effectStatus }, response);
      return { status: "ok", value };
    } catch (error) {
      effectStatus ??= call.changesHost && open.began && !isNotFound(error) ? "Unknown" : "None";
      this.audit?.callFinished({ ...endOf(error, open), effectStatus }, []);
      if (error instanceof AdapterError) return { status: "failed", error };
      throw error;
    } finally {
      context.close();
    }
  }
}

function isNotFound(error: unknown): boolean {
  return error instanceof AdapterError && error.failure.kind === "NotFound";
}

function endOf(error: unknown, open: OpenCall): Omit<CallEnd, "effectStatus"> {
  if (error instanceof AdapterError) return { outcome: "HostError", errorCode: error.toHostError().code };
  if (!(error instanceof Halt)) return { outcome: "HostError", errorCode: "InternalFailure" };
  const { kind } = error.outcome;
  if (open.detached) return { outcome: "Detached", errorCode: kind };
  return { outcome: kind === "BudgetExceeded" || kind === "LinkError" ? "HostError" : "Cancelled", errorCode: kind };
}
