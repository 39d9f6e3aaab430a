/** A start-up error or warning that some other feature of the row, the path or the settings excuses. */
import { aclFile, before, fault, OVER_STDIO, serve } from "../../../acl/patches.ts";

const TOKEN_TYPE = 'if (typeof token !== "string") throw';
const READ_TOKEN = "const token = readToken(row);";
const SAME_CLIENT = "if (acl.policies.has(clientId))";
const SAME_TOKEN = "if (acl.tokens.some((other) => other.token === token))";
const FLAG = "per_subject && (client_id === LOCAL || token !== null)";
const LEGACY_WARNING = "if (acl && settings.legacyToken)";
const WITH_ROW = aclFile("function readToken({ client_id, token }", "function readToken({ client_id, token, ...row }");
const NO_GRANTS = "Object.keys(row.grants ?? {}).length === 0";

const MALFORMED = "malformed-file-stops-start";
const MISSING = "missing-token-stops-start";
const MISPLACED = "per-subject-needs-a-null-token";
const LOCAL_TOKEN = "local-with-a-token-stops-start";

export default [
  fault(
    "per-subject-implies-a-null-token",
    MISSING,
    before(aclFile(READ_TOKEN, "if (row.per_subject && clientId !== LOCAL) row.token ??= null;")),
  ),
  fault(
    "row-without-grants-needs-no-token",
    MISSING,
    WITH_ROW,
    before(aclFile(TOKEN_TYPE, `if (token === undefined && ${NO_GRANTS}) return undefined;`)),
  ),
  fault(
    "stdio-needs-no-token-keys",
    MISSING,
    before(aclFile(TOKEN_TYPE, `if (token === undefined && ${OVER_STDIO}) return undefined;`)),
  ),
  fault(
    "false-token-is-null",
    MALFORMED,
    aclFile("if (token === null)", "if (token === null || (token === false && client_id !== LOCAL))"),
  ),
  fault(
    "numeric-client-id-is-coerced",
    MALFORMED,
    aclFile("= row.client_id;", '= typeof row.client_id === "number" ? String(row.client_id) : row.client_id;'),
  ),
  fault(
    "flag-of-another-type-is-off",
    MALFORMED,
    aclFile('throw new Error("per_subject must be true or false");', "return false;"),
  ),
  fault("bad-bytes-are-replaced", "never-another-policy", aclFile("fatal: true", "fatal: false")),
  fault(
    "repeated-row-is-dropped",
    "duplicate-client-stops-start",
    before(
      aclFile(
        "addClient(acl, row);",
        "if (row?.token && file.clients.slice(0, index).some((other) => JSON.stringify(other) === JSON.stringify(row))) continue;",
      ),
    ),
  ),
  fault(
    "token-row-completes-a-null-row",
    "null-row-is-validated",
    aclFile(
      SAME_CLIENT,
      "if (acl.policies.has(clientId) && (!row.token || acl.tokens.some((other) => other.principal.clientId === clientId)))",
    ),
  ),
  fault(
    "variable-is-checked-for-duplicates-once",
    "duplicate-token-stops-start",
    before(aclFile("function addClient(", "const resolved = new Set<unknown>();")),
    aclFile(
      SAME_TOKEN,
      `const isKnown = String(row.token).startsWith("$") && resolved.has(row.token);
       resolved.add(row.token);
       if (!isKnown && acl.tokens.some((other) => other.token === token))`,
    ),
  ),
  fault(
    "row-without-grants-may-share-a-token",
    "duplicate-token-stops-start",
    aclFile(SAME_TOKEN, `if (!(${NO_GRANTS}) && acl.tokens.some((other) => other.token === token))`),
  ),
  fault(
    "revoked-row-may-lose-its-variable",
    "unset-variable-stops-start",
    before(aclFile(READ_TOKEN, `if (${NO_GRANTS}) try { expand(String(row.token)); } catch { return; }`)),
  ),
  fault(
    "unset-variable-takes-the-legacy-token",
    "unset-variable-stops-start",
    aclFile("process.env[name] : undefined", "process.env[name] : process.env.CPERSONA_AUTH_TOKEN"),
  ),
  fault(
    "local-refuses-only-a-string",
    LOCAL_TOKEN,
    aclFile("if (token !== undefined) throw", 'if (typeof token === "string") throw'),
  ),
  fault(
    "unset-variable-leaves-local-without-a-token",
    LOCAL_TOKEN,
    aclFile(
      "if (token !== undefined) throw",
      'if (token !== undefined && !(String(token).startsWith("$") && !process.env[String(token).slice(2, -1)])) throw',
    ),
  ),
  fault(
    "per-subject-grants-are-not-validated",
    "null-row-is-validated",
    aclFile(
      "grants: readGrants(row)",
      "grants: row.per_subject ? new Map(Object.entries(row.grants as object)) : readGrants(row)",
    ),
  ),
  fault("per-subject-allows-a-variable", MISPLACED, aclFile(FLAG, `${FLAG} && !String(token).startsWith("$")`)),
  fault(
    "per-subject-is-not-read-over-stdio",
    MISPLACED,
    before(aclFile(`if (${FLAG})`, `if (${OVER_STDIO}) return false;`)),
  ),
  fault(
    "mode-of-a-link-is-not-checked",
    "readable-file-warns",
    aclFile("readFileSync, statSync }", "lstatSync, readFileSync, statSync }"),
    aclFile("&& statSync(path)", "&& lstatSync(path).isFile() && statSync(path)"),
  ),
  fault(
    "dangling-link-means-legacy",
    MALFORMED,
    before(serve("import { type Acl,", 'import * as fs from "node:fs";')),
    serve(
      "settings.aclFile === undefined ?",
      "settings.aclFile === undefined || (fs.lstatSync(settings.aclFile, { throwIfNoEntry: false }) && !fs.existsSync(settings.aclFile)) ?",
    ),
  ),
  fault(
    "only-the-first-start-up-warning",
    "legacy-token-warns",
    before(serve("import { type Acl,", 'import * as fs from "node:fs";')),
    serve(LEGACY_WARNING, "if (acl && settings.legacyToken && !(fs.statSync(settings.aclFile!).mode & 0o044))"),
  ),
  fault(
    "legacy-warning-replaces-the-mode-warning",
    "readable-file-warns",
    aclFile("&& statSync(path)", "&& !process.env.CPERSONA_AUTH_TOKEN && statSync(path)"),
  ),
  fault(
    "reused-legacy-token-is-not-warned-of",
    "legacy-token-warns",
    serve(
      LEGACY_WARNING,
      "if (acl && settings.legacyToken && !acl.tokens.some(({ token }) => token === settings.legacyToken))",
    ),
  ),
  fault(
    "variables-are-expanded-in-grants",
    "never-another-policy",
    aclFile("[agent, readPermission(value)]", "[expand(agent), readPermission(value)]"),
  ),
];
