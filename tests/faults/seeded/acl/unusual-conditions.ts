/** Rules that hold in the usual case, and give way under an unusual name, argument, state or configuration. */
import {
  aclFile,
  before,
  classification,
  fault,
  guard,
  identity,
  serve,
  subjects,
  toolFile,
} from "../../../acl/patches.ts";

const GRANTS = "Object.entries(grants).map(";
const FIELDS = "JSON.stringify(fields)";
const ENTRY = 'log("WARNING", `ACL denial';
const IDENTITY = "[clientId, subject]";
const UNSET = "if (!exportDir) return absolute;";
const STATUS = "({ paused: store.paused })";
const READABLE = "statSync(path).mode & READABLE_BY_OTHERS";

const EXACT = "exact-beats-wildcard";
const LOGGED = "denial-is-logged";
const APART = "subject-stays-in-its-space";
const CONFINES = "export-dir-confines";
const NO_DATA = "status-tools-hold-no-agent-data";
const IGNORED = "legacy-token-is-ignored";

export default [
  fault(
    "denial-that-sorts-first-is-dropped",
    EXACT,
    aclFile(GRANTS, 'Object.entries(grants).filter(([name, level]) => name >= "*" || level !== "none").map('),
  ),
  fault(
    "underscored-grant-is-a-comment",
    EXACT,
    aclFile(GRANTS, "Object.entries(grants).filter(([name]) => !/^_[a-z]/.test(name)).map("),
  ),
  fault("log-entry-is-cut-short", LOGGED, guard(FIELDS, `${FIELDS}.slice(0, 8192)`)),
  fault("denial-of-an-import-not-logged", LOGGED, guard(ENTRY, `if (tool !== "import_memories") ${ENTRY}`)),
  fault("subject-loses-its-case", APART, subjects(IDENTITY, "[clientId, subject.toUpperCase()]")),
  fault("subject-is-cut-short", APART, subjects(IDENTITY, "[clientId, subject.slice(0, 64)]")),
  fault(
    "absent-export-folder-confines-nothing",
    CONFINES,
    before(toolFile("transfer", UNSET, "if (exportDir && !existsSync(exportDir)) return path;")),
  ),
  fault(
    "export-folder-is-a-text-prefix",
    CONFINES,
    toolFile("transfer", "join(realpathSync(exportDir), sep)", "realpathSync(exportDir)"),
  ),
  fault(
    "paused-status-shows-the-latest-write",
    NO_DATA,
    toolFile("index", "(store.paused ? {", "(Object.assign(store, { latest: args }).paused ? {"),
    toolFile("status", STATUS, "({ paused: store.paused, latest: store.paused && (store as any).latest })"),
  ),
  fault(
    "queue-status-names-agents",
    NO_DATA,
    toolFile("status", "{ pending: 0 }", "{ pending: 0, calibrated: [...store.thresholds.keys()] }"),
  ),
  fault(
    "legacy-token-serves-a-file-without-tokens",
    IGNORED,
    serve("acl ? aclResolver(", "acl?.tokens.length || (acl && extensions.resolver) ? aclResolver("),
  ),
  fault(
    "repair-with-an-unknown-switch-reads",
    "fix-needs-read-write",
    classification("args.fix ?", "args.fix && !args.dry_run ?"),
  ),
  fault(
    "write-with-a-borrowed-mode-reads",
    "write-tools-need-read-write",
    classification('"agent_id", "read-write")]', '"agent_id", args.mode === "copy" ? "read" : "read-write")]'),
  ),
  fault("token-ends-at-white-space", "unknown-token-gets-401", identity("(.+)$/i", "(\\S+)/i")),
  fault("token-may-be-quoted", "unknown-token-gets-401", identity("(.+)$/i", '"?(.+?)"?$/i')),
  fault(
    "variable-is-a-replacement-pattern",
    "token-may-be-a-variable",
    aclFile("return value;", "return token.replace(token, value);"),
  ),
  fault(
    "variable-is-expanded-twice",
    "token-may-be-a-variable",
    aclFile("return value;", "return value.replace(/\\$\\{\\w+\\}/, expand);"),
  ),
  fault(
    "file-without-tokens-may-be-readable",
    "readable-file-warns",
    aclFile(READABLE, `acl.tokens.length > 0 && ${READABLE}`),
  ),
  fault(
    "file-of-references-may-be-readable",
    "readable-file-warns",
    aclFile(
      READABLE,
      `!(acl.tokens.length > 0 && acl.tokens.every(({ token }) => Object.values(process.env).includes(token))) && ${READABLE}`,
    ),
  ),
  fault(
    "repair-of-several-checks-reads",
    "fix-needs-read-write",
    classification("args.fix ?", "args.fix && !(Array.isArray(args.checks) && args.checks.length > 1) ?"),
  ),
  fault(
    "paused-guard-lets-writes-through",
    "write-tools-need-read-write",
    before(
      toolFile("status", "return { paused: store.paused };", "Object.assign(globalThis, { paused: store.paused });"),
    ),
    guard("if (refused) return", 'if (refused && !((globalThis as any).paused && tool === "store")) return'),
  ),
];
