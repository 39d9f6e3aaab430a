/** What a denial says. */
import { before, fault, guard, log, OVER_STDIO } from "../../../acl/patches.ts";

const SHAPE = "denial-shape";
const DETAIL = "detail-names-other-causes";
const LOGGED = "denial-is-logged";

const REPLY = 'return { ok: false, error: "permission_denied", ...fields };';
const ENTRY = 'log("WARNING", `ACL denial';

const replying = (fields: string) => guard(REPLY, REPLY.replace("...fields", `...fields, ${fields}`));

export default [
  ...["ok", "tool", "agent_id", "required", "client_id"].map((field) =>
    fault(`denial-lacks-${field}`, SHAPE, replying(`${field}: undefined`)),
  ),
  fault("denial-has-another-error", SHAPE, replying('error: "forbidden"')),
  fault("denial-always-requires-read-write", SHAPE, replying('required: "read-write"')),
  fault(
    "denial-names-the-first-side",
    SHAPE,
    guard("return unmet && { unmet,", "return unmet && { unmet: demands[0],"),
  ),
  fault("denial-over-stdio-lacks-the-client", SHAPE, replying(`client_id: ${OVER_STDIO} ? "" : clientId`)),
  fault(
    "no-detail-for-a-missing-scope",
    DETAIL,
    before(guard("if (args[argument] === undefined)", "if (!(argument in args)) return undefined;")),
  ),
  fault("no-detail-for-a-non-string-scope", DETAIL, guard('if (typeof args[argument] !== "string")', "if (false)")),
  fault("no-detail-for-a-missing-row", DETAIL, guard(", detail: NO_ROW", "")),
  fault("no-detail-for-an-unclassified-tool", DETAIL, guard('{ detail: "unclassified tool" }', "{}")),
  fault("detail-on-every-denial", "plain-denial-has-no-detail", replying('detail: detail ?? "the level is too low"')),
  fault(
    "scope-advice-hides-the-missing-row",
    "no-row-is-named-first",
    guard("detail: NO_ROW", "detail: whyScopeWidened(demands[0]!, args) ?? NO_ROW"),
  ),
  fault("denial-not-logged", LOGGED, guard(ENTRY, "void (`ACL denial")),
  fault("denial-of-a-read-not-logged", LOGGED, guard(ENTRY, `if (unmet?.required !== "read") ${ENTRY}`)),
  fault("denial-of-a-sweep-not-logged", LOGGED, guard(ENTRY, `if (unmet?.agent !== "*") ${ENTRY}`)),
  fault("denial-logged-at-info", LOGGED, guard(ENTRY, 'log("INFO", `ACL denial')),
  ...["client_id", "agent_id", "required", "tool"].map((field) =>
    fault(
      `log-lacks-${field}`,
      LOGGED,
      guard("JSON.stringify(fields)", `JSON.stringify({ ...fields, ${field}: undefined })`),
    ),
  ),
  fault(
    "denial-logged-once-a-tool",
    LOGGED,
    guard(ENTRY, `if (!(deny as any)[tool + clientId]) (deny as any)[tool + clientId] = true, ${ENTRY}`),
  ),
  fault("log-goes-to-the-protocol-stream", LOGGED, log("process.stderr", "process.stdout")),
];
