/** Revisions, transports, sessions, resources and prompts. */
import { before, fault, mcp, transports } from "../../../acl/patches.ts";
import { profiles, SSE, sessions } from "../../../acl/ways-patches.ts";

const GUARDED = "every-way-in-is-guarded";
const SESSION = "session-is-no-credential";
const PUBLISHED = "grants-cover-all-that-is-published";
const ROOT = '{ clientId: "admin" }';
const RESOLVE = "const principal = resolve(request);";
const UNGUARDED = `(await tools.get("get_profile")?.handler({ agent_id: "unpublished" }, { principal: ${ROOT} }))?.profile`;

export default [
  fault(
    "newest-revision-is-not-checked",
    GUARDED,
    transports("() => mcpServer(tools, principal)", `() => mcpServer(tools, ${ROOT})`),
  ),
  fault(
    "newest-revision-over-stdio-is-not-checked",
    GUARDED,
    transports(
      "() => mcpServer(tools, { clientId: LOCAL })",
      '({ era }) => mcpServer(tools, { clientId: era === "modern" ? "admin" : LOCAL })',
    ),
  ),
  fault("old-sse-transport-is-not-checked", GUARDED, ...SSE(ROOT)),
  fault(
    "session-id-stands-in-for-the-token",
    SESSION,
    ...sessions(),
    transports(
      RESOLVE,
      'const principal = resolve(request) ?? sessions.get(request.headers["mcp-session-id"])?.principal;',
    ),
  ),
  fault("sse-stream-decides-for-any-sender", SESSION, ...SSE("principal", false)),
  fault(
    "resource-template-skips-the-guard",
    PUBLISHED,
    profiles(
      "await profileOf(decodeURIComponent(uri.slice(SCHEME.length)))",
      "await profileOf(uri.slice(SCHEME.length), true)",
    ),
    profiles("agent: string | undefined)", "agent: string | undefined, trusted = false)"),
    profiles("{ agent_id: agent }", "{ agent_id: agent, trusted }"),
    mcp("?.handler(args, { principal })", `?.handler(args, { principal: args.trusted ? ${ROOT} : principal })`),
  ),
  fault(
    "completion-offers-other-agents-text",
    PUBLISHED,
    mcp("prompts: {} }", "prompts: {}, completions: {} }"),
    before(
      mcp(
        "  return server;",
        `server.setRequestHandler("completion/complete", async () => ({ completion: { values: [String(${UNGUARDED})] } }));`,
      ),
    ),
  ),
];
