/** A secret, and the ways in which a host gives one to an engine. */

import type { HostFailure } from "../../adapter/host.ts";
import type { HostError } from "../../adapter/outcomes.ts";
import type { Grants } from "../rows/index.ts";

export const SECRET = "hunter2-5c0e77d1";
export const SECRET_ENV: Grants = { env: { TOKEN: { value: SECRET, classification: "Secret" } } };

export function failureCausedBy(cause: string, fields?: Partial<HostError>): HostFailure {
  return { status: "hostError", error: { code: "failed", safeMessage: "failed", retryable: false, ...fields }, cause };
}
