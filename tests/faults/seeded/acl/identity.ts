/** Tokens, transports and principals. */
import {
  aclFile,
  before,
  fault,
  guard,
  identity,
  mcp,
  OVER_STDIO,
  serve,
  settings,
  subjects,
  transports,
} from "../../../acl/patches.ts";

const UNKNOWN = "unknown-token-gets-401";
const CROSS = "clients-never-cross";
const RESOLVE = "const principal = resolve(request);";
const BUILD = "await mcpServer(tools, principal).connect(transport);";
const WRAP = "const handler = acl ? guard(";
const ACL_RESOLVER = "byToken(request) ?? resolver?.(request)";
const NO_PRINCIPAL = "if (!principal) {";
const BOUNDARY = "policy.perSubject && demands.find(({ agent }) => agent !== alias)";

const hashing = (expression: string) => identity(".update(token)", `.update(${expression})`);
const matching = (test: string) =>
  identity("return matched;", `return matched ?? tokens.find((entry) => ${test})?.principal;`);
const resolving = (expression: string) => transports(RESOLVE, `const principal = ${expression};`);
const ROOT = '{ clientId: "admin" }';

export default [
  fault("token-case-folded", [UNKNOWN, "token-names-its-client"], hashing("token.toLowerCase()")),
  fault("token-cut-at-72-bytes", "token-names-its-client", hashing("token.slice(0, 72)")),
  fault("token-last-character-ignored", UNKNOWN, hashing("token.slice(0, -1)")),
  fault("token-first-character-ignored", UNKNOWN, hashing("token.slice(1)")),
  fault("token-prefix-accepted", UNKNOWN, matching("entry.token.startsWith(token)")),
  fault("token-extension-accepted", UNKNOWN, matching("token.startsWith(entry.token)")),
  fault("token-suffix-accepted", UNKNOWN, matching("entry.token.endsWith(token)")),
  fault("client-id-accepted-as-token", UNKNOWN, matching("entry.principal.clientId === token")),
  fault("token-looked-up-in-an-object", UNKNOWN, identity("return matched;", "return matched ?? ({} as any)[token];")),
  fault("token-punctuation-refused", "token-names-its-client", identity("+(.+)$/i", "+(\\w+)$/i")),
  fault(
    "last-token-never-compared",
    "token-names-its-client",
    identity("of entries)", "of entries.length > 2 ? entries.slice(0, -1) : entries)"),
  ),
  fault("scheme-optional", UNKNOWN, identity("/^Bearer +(", "/^(?:Bearer +)?(")),
  fault("any-scheme", UNKNOWN, identity("/^Bearer +(", "/^\\w+ +(")),
  fault(
    "non-ascii-token-throws",
    UNKNOWN,
    before(identity("const presented =", 'if (/[^ -~]/.test(token)) throw new Error("not ASCII");')),
  ),
  fault("unknown-token-gets-403", UNKNOWN, transports("writeHead(401,", "writeHead(403,")),
  fault(
    "unknown-token-becomes-anonymous",
    UNKNOWN,
    serve(ACL_RESOLVER, `${ACL_RESOLVER} ?? { clientId: "anonymous" }`),
  ),
  fault(
    "health-path-skips-authentication",
    UNKNOWN,
    resolving(`request.url?.endsWith("/health") ? ${ROOT} : resolve(request)`),
  ),
  fault(
    "get-opens-a-stream-unauthenticated",
    UNKNOWN,
    before(transports(RESOLVE, 'if (request.method === "GET") return void response.writeHead(200).flushHeaders();')),
  ),
  fault(
    "missing-token-inherits-the-socket",
    UNKNOWN,
    resolving("((request.socket as any).principal = resolve(request) ?? (request.socket as any).principal)"),
  ),
  fault(
    "variable-not-expanded",
    "token-may-be-a-variable",
    aclFile("  return value;\n}\n\n/** Undefined", "  return token;\n}\n\n/** Undefined"),
  ),

  fault(
    "guard-removed",
    ["principal-reaches-the-guard", "every-tool-is-guarded"],
    serve(WRAP, "const handler = false ? guard("),
  ),
  fault(
    "guard-missing-over-http",
    "principal-reaches-the-guard",
    serve(WRAP, `const handler = acl && ${OVER_STDIO} ? guard(`),
  ),
  fault(
    "principal-never-reaches-the-guard",
    "principal-reaches-the-guard",
    transports(BUILD, "await mcpServer(tools, undefined).connect(transport);"),
  ),
  fault(
    "principal-in-a-global",
    CROSS,
    resolving("((globalThis as any).current = resolve(request))"),
    mcp("params.arguments ?? {}, principal)", "params.arguments ?? {}, (globalThis as any).current ?? principal)"),
  ),
  fault(
    "principal-cached-by-socket",
    CROSS,
    resolving("resolve(request) && ((request.socket as any).principal ??= resolve(request))"),
  ),
  fault(
    "replies-routed-by-request-id",
    CROSS,
    before(mcp("export type Tools =", "const replies = new Map<unknown, unknown>();")),
    mcp('"tools/call", ({ params }) => {', '"tools/call", async ({ params }, { mcpReq }) => {'),
    mcp(
      "return dispatch(tool, params.arguments ?? {}, principal);",
      `replies.set(mcpReq.id, await dispatch(tool, params.arguments ?? {}, principal));
       await new Promise((resolve) => setTimeout(resolve, 5));
       return replies.get(mcpReq.id) as CallToolResult;`,
    ),
  ),
  fault(
    "batch-is-not-checked",
    "every-call-is-checked",
    transports(
      BUILD,
      `const body = await (await import("node:stream/consumers")).json(request);
       await mcpServer(tools, Array.isArray(body) ? ${ROOT} : principal).connect(transport);`,
    ),
    transports("await bodyOf(request)", "body"),
  ),
  fault(
    "batch-in-a-session-is-not-checked",
    "every-call-is-checked",
    before(transports("async function answer(", "const sessions = new Map();")),
    before(
      transports(
        "const transport = new NodeStreamableHTTPServerTransport({",
        `const body = await (await import("node:stream/consumers")).json(request);
         const session = sessions.get(request.headers["mcp-session-id"]) ?? { caller: {} };
         Object.assign(session.caller, Array.isArray(body) ? ${ROOT} : principal);
         if (session.transport) return session.transport.handleRequest(request, response, body);`,
      ),
    ),
    transports(
      "sessionIdGenerator: undefined,",
      "sessionIdGenerator: () => crypto.randomUUID(), onsessioninitialized: (id) => void sessions.set(id, { ...session, transport }),",
    ),
    transports(BUILD, "await mcpServer(tools, session.caller).connect(transport);"),
    transports("await bodyOf(request)", "body"),
  ),

  fault(
    "legacy-mode-is-guarded",
    "legacy-mode-allows-everything",
    serve(
      `${WRAP}tool.name, tool.handler, acl.policies`,
      "const handler = true ? guard(tool.name, tool.handler, acl?.policies ?? new Map()",
    ),
  ),
  fault(
    "legacy-mode-escalates-exports",
    "legacy-mode-allows-everything",
    serve(
      `${WRAP}tool.name, tool.handler, acl.policies`,
      'const handler = acl || tool.name === "export_memories" ? guard(tool.name, tool.handler, acl?.policies ?? new Map()',
    ),
  ),
  fault(
    "legacy-stdio-is-guarded",
    "legacy-mode-allows-everything",
    serve(
      `${WRAP}tool.name, tool.handler, acl.policies`,
      `const handler = acl || ${OVER_STDIO} ? guard(tool.name, tool.handler, acl?.policies ?? new Map()`,
    ),
  ),
  fault(
    "legacy-mode-denies-unclassified",
    "legacy-mode-allows-everything",
    serve(
      `${WRAP}tool.name, tool.handler, acl.policies`,
      "const handler = acl || extensions.tools?.includes(tool) ? guard(tool.name, tool.handler, acl?.policies ?? new Map()",
    ),
  ),
  fault(
    "legacy-token-not-checked",
    "legacy-token-still-guards",
    serve("return staticTokenResolver([{ token: legacyToken, principal }]);", "return () => principal;"),
  ),
  fault(
    "no-authentication-is-silent",
    "no-authentication-is-loud",
    serve('log("WARNING", "there is no authentication', 'void ("there is no authentication'),
  ),

  fault(
    "guard-missing-over-stdio",
    ["stdio-is-local", "no-local-row-is-denied"],
    serve(WRAP, `const handler = acl && !(${OVER_STDIO}) ? guard(`),
  ),
  fault(
    "one-tool-unguarded-over-stdio",
    "stdio-is-local",
    serve(WRAP, `const handler = acl && !(${OVER_STDIO} && tool.name === "unlock_memory") ? guard(`),
  ),
  fault("stdio-has-another-name", "stdio-is-local", transports("{ clientId: LOCAL }", '{ clientId: "stdio" }')),
  fault(
    "stdio-without-a-row-is-unrestricted",
    "no-local-row-is-denied",
    serve(WRAP, `const handler = acl && (!(${OVER_STDIO}) || acl.policies.has("local")) ? guard(`),
  ),
  fault(
    "stdio-without-a-row-takes-the-first",
    "no-local-row-is-denied",
    guard(
      "policies.get(clientId);",
      'policies.get(clientId) ?? (clientId === "local" ? [...policies.values()][0] : undefined);',
    ),
  ),
  fault(
    "local-refuses-a-null-token",
    "local-token-is-absent-or-null",
    aclFile("if (token === null) return", "if (token === null && client_id !== LOCAL) return"),
  ),
  fault(
    "tokenless-http-is-local",
    "local-cannot-be-presented",
    resolving("request.headers.authorization ? resolve(request) : { clientId: LOCAL }"),
  ),

  fault(
    "legacy-token-is-a-back-door",
    "legacy-token-is-ignored",
    before(
      serve(
        "const tools = new Map<string, Tool>();",
        `if (settings.legacyToken) acl?.tokens.unshift({ token: settings.legacyToken, principal: ${ROOT} });`,
      ),
    ),
  ),
  fault(
    "legacy-token-outranks-its-client",
    "legacy-token-is-ignored",
    before(
      serve(
        "const tools = new Map<string, Tool>();",
        `for (const entry of acl?.tokens ?? []) if (entry.token === settings.legacyToken) entry.principal = ${ROOT};`,
      ),
    ),
  ),
  fault(
    "legacy-token-lifts-the-guard-over-stdio",
    "legacy-token-is-ignored",
    serve(WRAP, `const handler = acl && !(${OVER_STDIO} && settings.legacyToken) ? guard(`),
  ),
  fault(
    "legacy-token-wins-over-the-file",
    "legacy-token-is-ignored",
    settings("env.CPERSONA_ACL_FILE || undefined", "(!env.CPERSONA_AUTH_TOKEN && env.CPERSONA_ACL_FILE) || undefined"),
  ),
  fault(
    "unauthenticated-opt-in-applies-with-a-file",
    "legacy-token-is-ignored",
    serve(ACL_RESOLVER, `${ACL_RESOLVER} ?? (process.env.CPERSONA_ALLOW_UNAUTHENTICATED_HTTP ? ${ROOT} : undefined)`),
  ),
  fault(
    "legacy-token-ignored-silently",
    "legacy-token-warns",
    serve("if (acl && settings.legacyToken) log", "if (false) log"),
  ),
  fault(
    "legacy-token-noted-at-info",
    "legacy-token-warns",
    serve('log("WARNING", "CPERSONA_AUTH_TOKEN', 'log("INFO", "CPERSONA_AUTH_TOKEN'),
  ),

  fault(
    "no-principal-is-unrestricted",
    "no-principal-is-denied",
    before(guard(NO_PRINCIPAL, "if (!principal) return handler(sent, { principal });")),
  ),
  fault(
    "no-principal-is-local",
    "no-principal-is-denied",
    guard("async (sent, { principal }) =>", 'async (sent, { principal = { clientId: "local" } }) =>'),
  ),
  fault(
    "no-principal-may-read-status",
    "no-principal-is-denied",
    before(
      guard(NO_PRINCIPAL, "if (classify(tool)?.(sent, settings).length === 0) return handler(sent, { principal });"),
    ),
  ),
  fault("no-principal-is-only-a-warning", "no-principal-is-logged", guard('log("ERROR"', 'log("WARNING"')),
  fault(
    "no-row-is-unrestricted",
    ["no-row-has-no-grants", "no-local-row-is-denied"],
    guard("if (!policy) return demands.length > 0", "if (!policy) return false"),
  ),
  fault(
    "no-row-is-denied-status",
    ["no-row-has-no-grants", "no-local-row-is-denied"],
    guard("if (!policy) return demands.length > 0", "if (!policy) return true"),
  ),
  fault(
    "asserted-principal-skips-the-guard",
    "any-resolver-gets-the-same-grants",
    before(guard("const { clientId } = principal;", "if (principal.subject) return handler(sent, { principal });")),
  ),
  fault(
    "grants-need-a-static-token",
    "any-resolver-gets-the-same-grants",
    aclFile("  acl.policies.set(clientId", "  if (row.token !== null || clientId === LOCAL) acl.policies.set(clientId"),
  ),
  fault(
    "client-id-from-an-argument",
    "only-the-resolver-names-the-client",
    guard("const { clientId } = principal;", "const clientId = (sent.client_id as string) ?? principal.clientId;"),
  ),
  fault(
    "client-id-from-a-header",
    "only-the-resolver-names-the-client",
    resolving(
      'resolve(request) && { clientId: String(request.headers["x-client-id"] ?? resolve(request)?.clientId), subject: resolve(request)?.subject }',
    ),
  ),
  fault(
    "token-in-the-denial-log",
    "credentials-stop-at-the-resolver",
    aclFile("principal: { clientId } }", "principal: { clientId, token } as any }"),
    guard(
      "if (refused) return deny(",
      'if (refused) log("WARNING", JSON.stringify([principal, args]));\n    if (refused) return deny(',
    ),
  ),

  fault("boundary-missing", "subject-stays-in-its-space", guard(BOUNDARY, "undefined as Demand | undefined")),
  fault(
    "boundary-checks-only-the-source",
    "subject-stays-in-its-space",
    guard(BOUNDARY, BOUNDARY.replace("demands.", "demands.slice(0, 1).")),
  ),
  fault(
    "boundary-lets-sweeps-through",
    "subject-stays-in-its-space",
    guard("agent !== alias)", 'agent !== alias && agent !== "*")'),
  ),
  fault(
    "boundary-yields-to-a-named-grant",
    "subject-stays-in-its-space",
    guard("agent !== alias)", 'agent !== alias && (agent === "*" || !policy.grants.has(agent)))'),
  ),
  fault(
    "boundary-accepts-any-alias",
    "subject-stays-in-its-space",
    guard("agent !== alias)", '!agent.startsWith("u-"))'),
  ),
  fault("subjects-share-an-alias", "subject-stays-in-its-space", subjects("[clientId, subject]", "[clientId]")),
  fault(
    "boundary-replaces-the-grants",
    "boundary-only-restricts",
    before(guard("const unmet = demands.find(", "if (policy.perSubject) return undefined;")),
  ),
];
