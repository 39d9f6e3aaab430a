/** A host function's arguments and result reach the sink only as its policies allow. */

import type { Value } from "../../../adapter/data.ts";
import { AUDIT_VALUE_POLICIES } from "../../../adapter/names.ts";
import { toValue } from "../../../fakes/values.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import {
  answeringWithSecret,
  callingWithSecret,
  type Secret,
  type SecretUse,
  secretCases,
} from "../../../harness/models/audit/secrets.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { completed, internalFailure } from "../../../harness/rows/outcomes.ts";
import { attempt } from "../../../harness/rows/script.ts";
import { QUIET } from "../../twins.ts";

function returning(value: (secret: Secret) => Value): SecretUse {
  return answeringWithSecret((secret) => ({ reply: { status: "ok", value: value(secret) } }));
}

/** The secret is an undefined name, which the message of the caught error may quote. */
const PASSING_AN_ERROR: SecretUse = {
  ...callingWithSecret("Omit", ({ text }) => ({ script: attempt(text, tried('vault(e, [e], {"k": e})')) })),
  register: [{ name: "vault", arity: { kind: "Exact", count: 3 } }],
  // An engine may refuse to hand an Error to the host.
  callsNothing: true,
};

const HOST_VALUES: Record<string, SecretUse> = {
  default: callingWithSecret(undefined),
  ...Object.fromEntries(AUDIT_VALUE_POLICIES.map((policy) => [policy, callingWithSecret(policy)])),
  denied: callingWithSecret("LengthOnly", () => ({ grant: {} })),
  "text-result": returning(({ text }) => toValue(text)),
  "int-result": returning(({ number }) => toValue(number)),
  "float-result": returning(({ number }) => toValue(number + 0.5)),
  "dict-result": returning(({ text }) => toValue({ [text]: text })),
  "error-result": {
    ...returning(({ text }) => ({ type: "error", code: "host", message: text })),
    // An adapter may have no way to make an Error.
    outcome: [completed, internalFailure],
  },
  "float-argument": callingWithSecret("TypeOnly", () => ({ script: tried("vault(to_float(args()[1]), null, true)") })),
  "error-argument": PASSING_AN_ERROR,
};

export default cases(
  "CAP-AT-22",
  secretCases({ name: "host-function", clause: "audit-obeys-value-policies", twin: QUIET }, HOST_VALUES),
);
