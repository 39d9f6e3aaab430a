/** The ACL file and start-up. */
import { aclFile, before, fault, OVER_STDIO, serve } from "../../../acl/patches.ts";

const MALFORMED = "malformed-file-stops-start";
const PERMISSION = "unknown-permission-stops-start";
const OTHER_POLICY = "never-another-policy";
const FLAG = "per-subject-needs-a-null-token";

const LOAD = "loadAcl(settings.aclFile);";
const SAME_CLIENT = "if (acl.policies.has(clientId))";
const SAME_TOKEN = "acl.tokens.some((other) => other.token === token)";
const FLAG_TEST = "(client_id === LOCAL || token !== null)";
const NULL_TOKEN = "if (token === null) return undefined;";
const ASCII = "/^[!-~]+$/";

const legacyWhen = (test: string) =>
  serve(
    LOAD,
    `(() => { try { return loadAcl(settings.aclFile!); } catch (error) { if (!(${test})) throw error; } })();`,
  );
const permissionWhen = (test: string) => aclFile("name === value)", `name === value || (${test}))`);

export default [
  fault(
    "grants-are-merged-into-the-database",
    "file-is-the-only-store",
    before(
      serve(
        "if (acl && settings.legacyToken)",
        `const fs = await import("node:fs");
         const kept = settings.databasePath + ".grants";
         for (const [id, grants] of fs.existsSync(kept) ? JSON.parse(fs.readFileSync(kept, "utf8")) : []) {
           const policy = acl?.policies.get(id);
           if (policy) policy.grants = new Map([...grants, ...policy.grants]);
         }
         fs.writeFileSync(kept, JSON.stringify([...(acl?.policies ?? [])].map(([id, { grants }]) => [id, [...grants]])));`,
      ),
    ),
  ),
  fault(
    "local-needs-a-token-key",
    "valid-file-starts",
    aclFile("if (token !== undefined) throw", "if (token !== null) throw"),
  ),
  fault("missing-file-means-legacy", MALFORMED, legacyWhen("/ENOENT/.test(String(error))")),
  fault("folder-means-legacy", MALFORMED, legacyWhen("/EISDIR/.test(String(error))")),
  fault("empty-file-means-legacy", MALFORMED, legacyWhen("/end of JSON/.test(String(error))")),
  fault("bad-file-falls-back-to-the-legacy-token", MALFORMED, legacyWhen("settings.legacyToken")),
  fault("bad-file-means-legacy-over-stdio", [MALFORMED, PERMISSION], legacyWhen(OVER_STDIO)),
  fault(
    "bad-row-is-skipped",
    [MALFORMED, PERMISSION],
    aclFile("      addClient(acl, row);", "try { addClient(acl, row); } catch {}"),
  ),
  fault("grants-may-be-a-list", MALFORMED, aclFile("if (!isObject(grants))", 'if (typeof grants !== "object")')),
  fault(
    "token-coerced-to-a-string",
    MALFORMED,
    before(aclFile('if (typeof token !== "string")', "if (token !== undefined) token = String(token);")),
  ),
  fault("unknown-permission-is-none", PERMISSION, aclFile("name === value);", 'name === value) ?? "none";')),
  fault(
    "permission-case-folded",
    PERMISSION,
    permissionWhen('typeof value === "string" && name === value.toLowerCase()'),
  ),
  fault("permission-trimmed", PERMISSION, permissionWhen('typeof value === "string" && name === value.trim()')),
  fault("permission-coerced", PERMISSION, permissionWhen("name === String(value)")),
  fault("write-is-a-permission", PERMISSION, permissionWhen('name === "read-write" && value === "write"')),
  fault("inherited-key-is-a-permission", PERMISSION, permissionWhen("String(value) in {}")),
  fault(
    "null-rows-are-not-validated",
    "null-row-is-validated",
    aclFile(
      "{ grants: readGrants(row),",
      "{ grants: row.token === null ? new Map(Object.entries(row.grants as any)) : readGrants(row),",
    ),
  ),
  fault("duplicate-client-overwrites", "duplicate-client-stops-start", aclFile(SAME_CLIENT, "if (false)")),
  fault(
    "duplicate-client-only-if-adjacent",
    "duplicate-client-stops-start",
    aclFile(SAME_CLIENT, "if ([...acl.policies.keys()].at(-1) === clientId)"),
  ),
  fault(
    "duplicate-local-overwrites",
    "duplicate-client-stops-start",
    aclFile(SAME_CLIENT, "if (acl.policies.has(clientId) && clientId !== LOCAL)"),
  ),
  fault("duplicate-token-accepted", "duplicate-token-stops-start", aclFile(SAME_TOKEN, "false")),
  fault(
    "duplicate-token-compared-unresolved",
    "duplicate-token-stops-start",
    aclFile(SAME_TOKEN, "acl.tokens.some((other) => other.token === row.token)"),
  ),
  fault(
    "unset-variable-is-a-literal",
    "unset-variable-stops-start",
    before(aclFile("if (!value) throw", "if (value === undefined) return token;")),
  ),
  fault(
    "missing-token-is-null",
    "missing-token-stops-start",
    aclFile(NULL_TOKEN, "if (token === null || token === undefined) return undefined;"),
  ),
  fault(
    "local-token-is-ignored",
    "local-with-a-token-stops-start",
    aclFile("if (token !== undefined) throw", "if (false) throw"),
  ),
  fault(
    "local-empty-token-is-ignored",
    "local-with-a-token-stops-start",
    aclFile("if (token !== undefined) throw", "if (token) throw"),
  ),
  fault("refusal-exits-with-zero", "refusal-is-loud", serve("process.exitCode = 1;", "")),
  fault("refusal-is-silent", "refusal-is-loud", serve('log("ERROR", ', "void (")),
  fault("no-clients-means-legacy", OTHER_POLICY, legacyWhen("/no clients/.test(String(error))")),
  fault(
    "missing-grants-are-unrestricted",
    OTHER_POLICY,
    aclFile("function readGrants({ grants }", 'function readGrants({ grants = { "*": "read-write" } }'),
  ),
  fault("empty-token-matches-no-header", OTHER_POLICY, aclFile(ASCII, "/^[!-~]*$/"), [
    "acl/identity.ts",
    "const token = bearerToken(request);",
    'const token = bearerToken(request) ?? "";',
  ]),
  fault(
    "empty-agent-is-the-wildcard",
    OTHER_POLICY,
    aclFile('if (Object.hasOwn(grants, ""))', "if (false)"),
    aclFile("[agent, readPermission", '[agent || "*", readPermission'),
  ),
  fault("mode-not-checked", "readable-file-warns", aclFile("0o044", "0")),
  fault("mode-checks-only-the-group", "readable-file-warns", aclFile("0o044", "0o040")),
  fault("mode-checks-only-everyone", "readable-file-warns", aclFile("0o044", "0o004")),
  fault("mode-always-warns", "readable-file-warns", aclFile("0o044", "0o444")),

  fault(
    "null-token-refused",
    "null-token-loads",
    aclFile(NULL_TOKEN, "if (token === null && client_id === LOCAL) return undefined;"),
  ),
  fault(
    "null-tokens-are-duplicates",
    "null-token-loads",
    aclFile(
      SAME_TOKEN,
      `${SAME_TOKEN} || (row.token === null && ((acl as any).nulls = ((acl as any).nulls ?? 0) + 1) > 1)`,
    ),
  ),
  fault(
    "null-token-is-the-word-null",
    "null-token-is-no-credential",
    before(
      aclFile(
        "if (token !== undefined) acl.tokens",
        'if (row.token === null) acl.tokens.push({ token: "null", principal: { clientId } });',
      ),
    ),
  ),
  fault("per-subject-refused", "per-subject-loads", aclFile(', "per_subject"];', "];")),
  fault("per-subject-with-a-token", FLAG, aclFile(FLAG_TEST, "client_id === LOCAL")),
  fault("per-subject-on-local", FLAG, aclFile(FLAG_TEST, 'typeof token === "string"')),
  fault("per-subject-on-local-with-null", FLAG, aclFile(FLAG_TEST, "token !== null")),
];
