/** A check, a detail or a log entry that one path through the code lacks. */
import {
  aclFile,
  before,
  classification,
  fault,
  guard,
  mcp,
  OVER_STDIO,
  serve,
  transports,
} from "../../../acl/patches.ts";

const ENTRY = 'log("WARNING", `ACL denial';
const BOUNDARY = "policy.perSubject && demands.find(({ agent }) => agent !== alias)";
const ESCALATION = "settings.exportDir ?";
const WITH_FILES = before(serve("import { type Acl,", 'import * as fs from "node:fs";'));

const MALFORMED = "malformed-file-stops-start";
const LOGGED = "denial-is-logged";
const DETAIL = "detail-names-other-causes";
const APART = "subject-stays-in-its-space";
const ESCALATES = "unconfined-files-demand-every-agent";

export default [
  fault(
    "mode-is-compared-by-size",
    "readable-file-warns",
    aclFile("statSync(path).mode & READABLE_BY_OTHERS", "(statSync(path).mode & 0o777) > 0o600"),
  ),
  fault(
    "text-after-the-document-is-ignored",
    MALFORMED,
    aclFile("parseUnambiguous(text)", "parseUnambiguous(text.replace(/(?<=\\n\\]\\})[^]*/, ''))"),
  ),
  fault(
    "only-the-last-permission-is-validated",
    "unknown-permission-stops-start",
    aclFile(
      "([agent, value]) => [agent, readPermission(value)]",
      "([agent, value], index, all) => [agent, index === all.length - 1 ? readPermission(value) : (value as Permission)]",
    ),
  ),
  fault(
    "bad-file-falls-back-to-the-last-good-one",
    MALFORMED,
    WITH_FILES,
    serve(
      "loadAcl(settings.aclFile);",
      `((path, copy) => {
         try {
           const loaded = loadAcl(path);
           fs.copyFileSync(path, copy);
           return loaded;
         } catch (error) {
           if (fs.existsSync(copy)) return loadAcl(copy);
           throw error;
         }
       })(settings.aclFile, settings.databasePath + ".acl");`,
    ),
  ),
  fault(
    "guard-ends-with-its-file",
    "never-another-policy",
    before(guard("import type { ClientPolicy }", 'import { existsSync } from "node:fs";')),
    guard("if (refused) return", "if (refused && existsSync(settings.aclFile!)) return"),
  ),
  fault(
    "call-without-arguments-skips-the-guard",
    "every-call-is-checked",
    mcp("params.arguments ?? {}, principal)", "params.arguments ?? { [Symbol.for('bare')]: true }, principal)"),
    guard("if (refused) return", "if (refused && !(Symbol.for('bare') in sent)) return"),
  ),
  fault(
    "batch-over-stdio-runs-with-every-grant",
    "every-way-in-is-guarded",
    before(
      transports(
        "serveEitherRevision(() =>",
        `process.stdin.on("data", (chunk) => {
           for (const line of String(chunk).split("\\n").filter((each) => each.startsWith("[")))
             for (const { params } of JSON.parse(line))
               tools.get(params?.name)?.handler(params.arguments, { principal: { clientId: "admin" } });
         });`,
      ),
    ),
  ),
  fault(
    "one-demand-for-each-agent",
    "merge-checks-both-sides",
    guard(
      "const unmet = demands.find(",
      "const unmet = demands.filter((each) => each === demands.find(({ agent }) => agent === each.agent)).find(",
    ),
  ),
  fault("preview-does-not-escalate", ESCALATES, classification(ESCALATION, "settings.exportDir || args.dry_run ?")),
  fault(
    "relative-path-does-not-escalate",
    ESCALATES,
    classification(
      ESCALATION,
      "settings.exportDir || /^[\\w-]+[./]/.test(String(args.input_path ?? args.output_path)) ?",
    ),
  ),
  fault(
    "boundary-needs-a-subject",
    APART,
    guard(BOUNDARY, "alias !== undefined && demands.find(({ agent }) => agent !== alias)"),
  ),
  fault(
    "boundary-skips-an-absent-scope",
    APART,
    guard(
      BOUNDARY,
      "policy.perSubject && demands.find(({ agent, argument }) => agent !== alias && (!argument || argument in args))",
    ),
  ),
  fault(
    "per-subject-false-counts-as-set",
    "boundary-only-restricts",
    aclFile("perSubject: readPerSubject(row)", 'perSubject: readPerSubject(row) || "per_subject" in row'),
  ),
  fault(
    "boundary-denial-not-logged",
    "boundary-denial-is-logged",
    guard(ENTRY, `if (detail !== OUTSIDE_BOUNDARY) ${ENTRY}`),
  ),
  fault("unclassified-denial-not-logged", LOGGED, guard(ENTRY, `if (unmet) ${ENTRY}`)),
  fault(
    "log-names-only-agent-id",
    LOGGED,
    guard(
      "JSON.stringify(fields)",
      'JSON.stringify({ ...fields, agent_id: unmet?.argument === "agent_id" ? unmet.agent : "*" })',
    ),
  ),
  fault(
    "denial-of-a-move-requires-read",
    "denial-shape",
    guard(
      "return unmet && { unmet,",
      'return unmet && { unmet: unmet.argument === "source_agent_id" && permits(policy.grants, unmet.agent, "read") ? { ...unmet, required: "read" } : unmet,',
    ),
  ),
  fault(
    "no-detail-for-a-missing-target",
    DETAIL,
    guard("if (argument === undefined) return", 'if (argument !== "agent_id") return'),
  ),
  fault(
    "no-detail-for-a-null-scope",
    DETAIL,
    guard('typeof args[argument] !== "string"', 'args[argument] && typeof args[argument] !== "string"'),
  ),
  fault(
    "detail-stays-for-the-next-denial",
    "plain-denial-has-no-detail",
    before(guard("interface Refusal", "const details = new Map<string, string | undefined>();")),
    before(guard("const fields =", "details.set(tool + clientId, (detail ??= details.get(tool + clientId)));")),
  ),
  fault(
    "legacy-token-ignored-silently-over-stdio",
    "legacy-token-warns",
    serve("if (acl && settings.legacyToken)", `if (acl && settings.legacyToken && !(${OVER_STDIO}))`),
  ),
];
