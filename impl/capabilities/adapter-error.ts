import type { ControlStop, HostError } from "../execution/outcome.ts";

export type AdapterFailure =
  | { kind: "NotFound" }
  | { kind: "Host"; error: HostError }
  | { kind: "Control"; stop: ControlStop }
  | { kind: "SecureResolutionUnsupported" };

const HOST_ERROR_CODE = /^[a-z][a-z0-9_.-]{0,63}$/;

/** How an adapter or a host function fails (CAP 4). `cause` stays with the host: the engine never reads it. */
export class AdapterError extends Error {
  readonly failure: AdapterFailure;

  constructor(failure: AdapterFailure, cause?: unknown) {
    super(failure.kind, { cause });
    this.failure = failure;
  }

  static notFound(): AdapterError {
    return new AdapterError({ kind: "NotFound" });
  }

  static host(code: string, safeMessage: string, options: { retryable?: boolean; cause?: unknown } = {}): AdapterError {
    const safeCode = HOST_ERROR_CODE.test(code) ? code : "host_error";
    const error = { code: safeCode, safeMessage, retryable: options.retryable ?? false };
    return new AdapterError({ kind: "Host", error }, options.cause);
  }

  static control(stop: ControlStop): AdapterError {
    return new AdapterError({ kind: "Control", stop });
  }

  static secureResolutionUnsupported(): AdapterError {
    return new AdapterError({ kind: "SecureResolutionUnsupported" });
  }

  /** There is more to read than the limit that the engine passed. The engine names the budget behind that limit. */
  static overLimit(passedLimit: number): AdapterError {
    const limit = BigInt(passedLimit);
    const amounts = { limit, used: 0n, reserved: 0n, requested: limit + 1n };
    return AdapterError.control({
      kind: "BudgetExceeded",
      failure: { resource: "HostResponseBytes", ...amounts, unit: "Bytes", phase: "HostCall" },
    });
  }

  /** The public form of any failure but a control stop. */
  toHostError(): HostError {
    if (this.failure.kind === "Host") return this.failure.error;
    if (this.failure.kind === "NotFound") return { code: "not_found", safeMessage: "not found", retryable: false };
    return {
      code: "secure_resolution_unsupported",
      safeMessage: "paths cannot be resolved securely",
      retryable: false,
    };
  }
}
