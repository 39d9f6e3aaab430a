/** A denial whose fields, detail or log entry are wrong for one cause or one sort of caller. */
import { before, fault, guard } from "../../../acl/patches.ts";

const SHAPE = "denial-shape";
const PLAIN = "plain-denial-has-no-detail";
const DETAIL = "detail-names-other-causes";
const LOGGED = "denial-is-logged";

const WHY = "detail: whyScopeWidened(unmet, args)";
const ENTRY = 'log("WARNING", `ACL denial';
const DENY = "if (refused) return deny(tool, clientId, refused);";
const REPLY = 'error: "permission_denied", ...fields }';
const state = (code: string) => before(guard("function deny(", code));

export default [
  fault(
    "detail-when-the-wildcard-falls-short",
    PLAIN,
    guard(
      WHY,
      `${WHY} ?? (policy.grants.has("*") && !policy.grants.has(unmet.agent) ? "the wildcard applies" : undefined)`,
    ),
  ),
  fault(
    "detail-on-a-denied-deletion",
    PLAIN,
    guard(
      REPLY,
      'error: "permission_denied", ...fields, detail: detail ?? (tool.startsWith("delete") ? "nothing was deleted" : undefined) }',
    ),
  ),
  fault(
    "detail-on-every-denial-of-local",
    PLAIN,
    guard(
      REPLY,
      'error: "permission_denied", ...fields, detail: detail ?? (clientId === "local" ? "stdio is local" : undefined) }',
    ),
  ),
  fault(
    "no-scope-advice-beside-a-wildcard",
    DETAIL,
    guard(WHY, 'detail: policy.grants.has("*") ? undefined : whyScopeWidened(unmet, args)'),
  ),
  fault(
    "no-detail-for-a-list-as-scope",
    DETAIL,
    guard('typeof args[argument] !== "string"', 'typeof args[argument] !== "string" && !Array.isArray(args[argument])'),
  ),
  fault("scope-advice-looks-at-the-first-demand", DETAIL, guard(WHY, "detail: whyScopeWidened(demands[0]!, args)")),
  fault(
    "no-row-is-not-named-for-a-global-tool",
    DETAIL,
    guard("detail: NO_ROW }", "detail: demands[0]?.argument && NO_ROW }"),
  ),
  fault(
    "scope-advice-replaces-the-fields",
    SHAPE,
    guard(`{ unmet, ${WHY} }`, `(whyScopeWidened(unmet, args) ? { ${WHY} } : { unmet })`),
  ),
  fault(
    "denial-names-the-matching-pattern",
    SHAPE,
    guard(
      `{ unmet, ${WHY} }`,
      `{ unmet: policy.grants.has("*") && !policy.grants.has(unmet.agent) ? { ...unmet, agent: "*" } : unmet, ${WHY} }`,
    ),
  ),
  fault(
    "denial-names-the-subject-as-client",
    SHAPE,
    guard(DENY, "if (refused) return { ...deny(tool, clientId, refused), client_id: principal.subject ?? clientId };"),
  ),
  fault(
    "unclassified-denial-lacks-the-client",
    SHAPE,
    guard(
      'deny(tool, clientId, { detail: "unclassified tool" })',
      '{ ...deny(tool, clientId, { detail: "unclassified tool" }), client_id: undefined }',
    ),
  ),
  fault(
    "denial-by-an-exception-is-not-logged",
    LOGGED,
    guard(
      DENY,
      `if (refused?.unmet && policy?.grants.get(refused.unmet.agent) === "none")
         return { ok: false, error: "permission_denied", tool, agent_id: refused.unmet.agent, required: refused.unmet.required, client_id: clientId, detail: refused.detail };
       ${DENY}`,
    ),
  ),
  fault(
    "log-always-requires-read-write",
    LOGGED,
    guard("JSON.stringify(fields)", 'JSON.stringify({ ...fields, required: unmet && "read-write" })'),
  ),
  fault(
    "log-folds-the-denials-of-two-clients",
    LOGGED,
    state("const firstDenied = new Map<string, string>();"),
    guard(
      ENTRY,
      `const key = tool + unmet?.agent;
       if (!firstDenied.has(key)) firstDenied.set(key, clientId);
       if (!unmet?.argument || unmet.agent === "*" || unmet.agent === "alpha" || firstDenied.get(key) === clientId) ${ENTRY}`,
    ),
  ),
  fault("non-string-scope-is-not-logged", LOGGED, guard(ENTRY, `if (!detail?.includes("not a string")) ${ENTRY}`)),
  fault(
    "lost-principal-is-an-error-only-for-scoped-tools",
    "no-principal-is-logged",
    guard('log("ERROR",', 'log(classify(tool)?.(sent, settings).length ? "ERROR" : "INFO",'),
  ),
];
