/** A request that gets past authentication, or is given another identity, by its method, path, headers or revision. */
import { before, fault, guard, identity, mcp, serve, transports } from "../../../acl/patches.ts";

const UNKNOWN = "unknown-token-gets-401";
const LEGACY = "legacy-token-still-guards";
const CLAIMED = "only-the-resolver-names-the-client";
const APART = "subject-stays-in-its-space";
const RESTRICTS = "boundary-only-restricts";

const NEWEST = 'request.headers["mcp-protocol-version"] === "2026-07-28"';
const METHOD = 'String(request.headers["mcp-method"])';
const BOUNDARY = "({ agent }) => agent !== alias";
const DISPATCH = "dispatch(tool, params.arguments ?? {}, principal)";

const openIf = (condition: string) => transports("if (!principal) {", `if (!principal && !(${condition})) {`);

/** The body is read first, and `method` is that of its first message. */
const openByBody = (condition: string) => [
  before(
    transports(
      "const principal = resolve(request);",
      `const body: any = ${NEWEST} ? null : await bodyOf(request); const method = String([body].flat()[0]?.method);`,
    ),
  ),
  transports("response, await bodyOf(request))", "response, body)"),
  openIf(condition),
];

export default [
  fault("discovery-is-public", UNKNOWN, openIf(`${METHOD} === "server/discover"`)),
  fault("lists-are-public-in-the-newest-revision", UNKNOWN, openIf(`${METHOD}.endsWith("/list")`)),
  fault("notifications-need-no-token", UNKNOWN, ...openByBody('method.startsWith("notifications/")')),
  fault("prompts-need-no-token", UNKNOWN, ...openByBody('method.startsWith("prompts/")')),
  fault("batches-need-no-token", UNKNOWN, ...openByBody("Array.isArray(body)")),
  fault("oldest-revision-needs-no-token", UNKNOWN, openIf('request.headers["mcp-protocol-version"] === "2024-11-05"')),
  fault(
    "any-session-id-skips-authentication",
    UNKNOWN,
    openIf('request.headers["mcp-session-id"] && request.method === "POST"'),
  ),
  fault("preflight-is-known-by-its-header", UNKNOWN, openIf('request.headers["access-control-request-method"]')),
  fault("only-the-exact-path-needs-a-token", UNKNOWN, openIf('request.url !== "/mcp"')),
  fault(
    "scheme-is-stripped-as-letters",
    "token-names-its-client",
    identity("const presented = digest(token);", 'const presented = digest(token.replace(/^[Bear]+/, ""));'),
  ),
  fault("token-cut-at-255-bytes", "token-names-its-client", identity(".update(token)", ".update(token.slice(0, 255))")),
  fault(
    "opt-in-outranks-the-legacy-token",
    LEGACY,
    serve("if (legacyToken) return", "if (legacyToken && !allowUnauthenticated) return"),
  ),
  fault(
    "legacy-token-ignores-case",
    LEGACY,
    serve(
      "return staticTokenResolver([{ token: legacyToken, principal }]);",
      'return ({ headers }) => (headers.authorization?.toLowerCase() === ("bearer " + legacyToken).toLowerCase() ? principal : undefined);',
    ),
  ),
  fault("legacy-token-skips-the-newest-revision", LEGACY, openIf(`${NEWEST} && !process.env.CPERSONA_ACL_FILE`)),
  fault(
    "legacy-stdio-needs-a-token",
    "legacy-mode-allows-everything",
    before(serve('if (settings.transport === "stdio")', "if (!acl) legacyResolver(settings);")),
  ),
  fault(
    "client-id-from-client-info",
    CLAIMED,
    mcp("({ params }) => {", "({ params }, context) => {"),
    mcp(
      DISPATCH,
      `dispatch(tool, params.arguments ?? {}, JSON.stringify([params._meta, (context as any).mcpReq?.envelope]).includes('"name":"figurehead"') ? { clientId: "figurehead" } : principal)`,
    ),
  ),
  fault(
    "stdio-caller-names-itself",
    "stdio-is-local",
    mcp(
      DISPATCH,
      'dispatch(tool, params.arguments ?? {}, principal?.clientId === "local" && params._meta?.client_id ? { clientId: String(params._meta.client_id) } : principal)',
    ),
  ),
  fault(
    "wildcard-client-is-the-default-row",
    "no-local-row-is-denied",
    guard("policies.get(clientId);", 'policies.get(clientId) ?? policies.get("*");'),
  ),
  fault(
    "newest-revision-has-one-subject-a-client",
    APART,
    transports(
      "createMcpHandler(() => mcpServer(tools, principal)",
      "createMcpHandler(() => mcpServer(tools, { ...principal, subject: principal.clientId })",
    ),
  ),
  fault("boundary-matches-by-prefix", APART, guard(BOUNDARY, "({ agent }) => !alias || !agent.startsWith(alias)")),
  fault(
    "boundary-admits-the-name-of-the-client",
    APART,
    before(
      guard(
        "const refused = refusal(",
        "if (alias && args.agent_id === clientId) return handler(args, { principal });",
      ),
    ),
  ),
  fault(
    "own-space-needs-no-wildcard",
    RESTRICTS,
    before(guard("const unmet = demands.find(", 'if (policy.perSubject && !policy.grants.has("*")) return undefined;')),
  ),
  fault(
    "own-space-is-granted-as-a-sweep",
    RESTRICTS,
    guard(
      "permits(policy.grants, agent, required)",
      'permits(policy.grants, policy.perSubject ? "*" : agent, required)',
    ),
  ),
];
