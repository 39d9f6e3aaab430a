/** A host function's arguments and result reach the sink only as its policies allow. */

import { AUDIT_VALUE_POLICIES } from "../../../adapter/names.ts";
import { toValue } from "../../../fakes/values.ts";
import {
  answeringWithSecret,
  callingWithSecret,
  type SecretUse,
  secretCases,
} from "../../../harness/models/audit/secrets.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { QUIET } from "../../twins.ts";

const HOST_VALUES: Record<string, SecretUse> = {
  default: callingWithSecret(undefined),
  ...Object.fromEntries(AUDIT_VALUE_POLICIES.map((policy) => [policy, callingWithSecret(policy)])),
  denied: callingWithSecret("LengthOnly", () => ({ grant: {} })),
  "text-result": answeringWithSecret(({ text }) => ({ reply: { status: "ok", value: toValue(text) } })),
  "int-result": answeringWithSecret(({ number }) => ({ reply: { status: "ok", value: toValue(number) } })),
};

export default cases(
  "CAP-AT-22",
  secretCases({ name: "host-function", clause: "audit-obeys-value-policies", twin: QUIET }, HOST_VALUES),
);
