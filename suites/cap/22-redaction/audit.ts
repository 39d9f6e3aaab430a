/** A host function's arguments and result reach the sink only as its policies allow. */

import type { Value } from "../../../adapter/data.ts";
import { AUDIT_VALUE_POLICIES, type AuditValuePolicy } from "../../../adapter/names.ts";
import { type Plain, toValue } from "../../../fakes/values.ts";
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
import { attempt, lines } from "../../../harness/rows/script.ts";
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

/** The secret at each place of a value: as the whole, an item, a key or a field, and each of those one level down. */
function shapesOf({ text, number }: Secret): Plain[] {
  const around = (inner: Plain): Plain[] => [[inner], [0, inner], { k: inner }];
  const flat = [{ [text]: 1 }, ...around(text), ...around(number)];
  return [text, number, ...flat, ...flat.slice(0, 4).flatMap(around)];
}

/** Each shape is a call's whole argument, and its whole result. */
function inEachShape(policy: AuditValuePolicy): SecretUse {
  return {
    register: [{ name: "vault", arity: { kind: "Exact", count: 1 }, argumentAudit: [policy], resultAudit: policy }],
    undigested: true,
    subject: (secret) => ({
      script: lines(...shapesOf(secret).map((shape) => `vault(${JSON.stringify(shape)})`)),
      grant: { functions: ["vault"] },
      inject: shapesOf(secret).map((shape, index) => ({
        method: "function.call",
        nth: index + 1,
        reply: { status: "ok", value: toValue(shape) },
      })),
    }),
  };
}

const HOST_VALUES: Record<string, SecretUse> = {
  default: callingWithSecret(undefined),
  ...Object.fromEntries(AUDIT_VALUE_POLICIES.map((policy) => [policy, callingWithSecret(policy)])),
  ...Object.fromEntries(AUDIT_VALUE_POLICIES.map((policy) => [`shapes/${policy}`, inEachShape(policy)])),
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
