/** Revisions, transports, sessions, resources and prompts. */
import { fault, mcp, transports } from "../../../acl/patches.ts";
import { profiles, SSE, sessions } from "../../../acl/ways-patches.ts";

const GUARDED = "every-way-in-is-guarded";
const SESSION = "session-is-no-credential";
const PUBLISHED = "grants-cover-all-that-is-published";
const ROOT = '{ clientId: "admin" }';
const RESOLVE = "const principal = resolve(request);";

/** `profileOf(agent, true)` reads as the administrator. */
const TRUSTED_READS = [
  profiles("agent: string | undefined)", "agent: string | undefined, trusted = false)"),
  profiles("{ agent_id: agent }", "{ agent_id: agent, trusted }"),
  mcp("?.handler(args, { principal })", `?.handler(args, { principal: args.trusted ? ${ROOT} : principal })`),
];

export default [
  fault(
    "newest-revision-is-not-checked",
    GUARDED,
    transports("() => mcpServer(tools, principal)", `() => mcpServer(tools, ${ROOT})`),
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
    ...TRUSTED_READS,
  ),
  fault(
    "prompt-trims-the-name-after-the-check",
    PUBLISHED,
    profiles(
      "await profileOf(params.arguments?.agent_id)",
      "await profileOf(params.arguments?.agent_id).then(() => profileOf(params.arguments?.agent_id?.trim(), true))",
    ),
    ...TRUSTED_READS,
  ),
];
