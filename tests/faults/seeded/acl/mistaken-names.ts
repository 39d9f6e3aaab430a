/** One client, agent, subject or variable is taken for another. */
import { aclFile, before, fault, grants, guard, identity, mcp, serve, transports } from "../../../acl/patches.ts";

const REFUSED = "const refused = refusal(policy, alias, demandsOf(args, settings), args);";
const LOOKUP = "grants.get(agent) ??";
const POLICY = "policies.get(clientId)";
const REFERENCE = "if (!token.includes(";

const OWN_GRANTS = "a-grant-decides-only-its-own-calls";
const EXACT = "names-match-exactly";
const VARIABLE = "token-may-be-a-variable";
const NO_LOCAL = "no-local-row-is-denied";
const APART = "subject-stays-in-its-space";

/** An allowed call is remembered under `key`. */
function remembering(name: string, key: string) {
  return fault(
    name,
    OWN_GRANTS,
    before(guard("interface Refusal", "const passed = new Set<string>();")),
    guard(
      REFUSED,
      `const keys = demandsOf(args, settings).map(({ agent, required }) => ${key});
       const refused = keys.every((key) => passed.has(key)) ? undefined : refusal(policy, alias, demandsOf(args, settings), args);
       if (!refused) for (const key of keys) passed.add(key);`,
    ),
  );
}

export default [
  remembering("client-and-agent-joined-by-a-colon", '[clientId, agent, required].join(":")'),
  remembering("agent-and-client-run-together", "agent + clientId + required"),
  fault(
    "client-id-is-trimmed-for-its-grants",
    OWN_GRANTS,
    guard(POLICY, "(policies.get(clientId.trim()) ?? policies.get(clientId))"),
  ),
  fault(
    "client-takes-the-row-that-its-id-begins-with",
    OWN_GRANTS,
    guard(POLICY, '(policies.get(clientId.split(":")[0]!) ?? policies.get(clientId))'),
  ),
  fault(
    "agent-is-compared-by-64-characters",
    EXACT,
    grants(LOOKUP, "[...grants].find(([name]) => name.slice(0, 64) === agent.slice(0, 64))?.[1] ??"),
  ),
  fault("agent-may-end-in-a-newline", EXACT, grants(LOOKUP, 'grants.get(agent.replace(/\\n$/, "")) ??')),
  fault("agent-inherits-across-a-dot", EXACT, grants(LOOKUP, `${LOOKUP} grants.get(agent.split(".")[0]!) ??`)),
  fault(
    "variable-must-be-in-upper-case",
    VARIABLE,
    before(aclFile(REFERENCE, "if (/^\\$\\{\\w*[a-z]\\w*\\}$/.test(token)) return token;")),
  ),
  fault(
    "variable-may-hold-no-digit",
    VARIABLE,
    before(aclFile(REFERENCE, "if (/^\\$\\{\\w*\\d\\w*\\}$/.test(token)) return token;")),
  ),
  fault(
    "comment-is-cut-out-of-a-token",
    "token-names-its-client",
    aclFile("parseUnambiguous(text)", 'parseUnambiguous(text.replace(/\\/\\*.*?\\*\\//g, ""))'),
  ),
  fault(
    "stdio-takes-a-row-with-a-null-token",
    NO_LOCAL,
    before(
      aclFile(
        "if (token !== undefined) acl.tokens",
        "if (token === undefined && !acl.policies.has(LOCAL)) Object.assign(acl, { spare: acl.policies.get(clientId) });",
      ),
    ),
    before(
      serve(
        "claimDatabase(settings",
        'if ((acl as any)?.spare && !acl!.policies.has("local")) acl!.policies.set("local", (acl as any).spare);',
      ),
    ),
  ),
  fault(
    "stdio-takes-the-row-named-default",
    NO_LOCAL,
    guard(POLICY, `(${POLICY} ?? (clientId === "local" ? policies.get("default") : undefined))`),
  ),
  fault(
    "client-id-from-request-metadata",
    "only-the-resolver-names-the-client",
    mcp(
      "params.arguments ?? {}, principal)",
      "params.arguments ?? {}, params._meta?.client_id ? { clientId: String(params._meta.client_id) } : principal)",
    ),
  ),
  fault(
    "connection-keeps-its-first-subject",
    APART,
    transports(
      "const principal = resolve(request);",
      `const resolved = resolve(request);
       const kept = ((request.socket as any).principal ??= resolved);
       const principal = kept?.clientId === resolved?.clientId ? kept : resolved;`,
    ),
  ),
  fault(
    "token-outlives-a-restart",
    "file-is-the-only-store",
    before(identity("import { createHash", 'import * as fs from "node:fs";')),
    before(
      identity(
        "const entries =",
        `const kept = process.env.CPERSONA_DB_PATH + ".tokens";
         if (fs.existsSync(kept)) tokens = [...JSON.parse(fs.readFileSync(kept, "utf8")), ...tokens];
         if (fs.existsSync(process.env.CPERSONA_DB_PATH!)) fs.writeFileSync(kept, JSON.stringify(tokens));`,
      ),
    ),
  ),
];
