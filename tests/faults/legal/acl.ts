import { aclFile, before, guard, identity, log, mcp, serve, toolFile, transports } from "../../acl/patches.ts";
import type { Patch } from "../patch.ts";

const ENVELOPE = 'return { content: [{ type: "text", text: JSON.stringify(reply) }], isError: false };';
const DISPATCH = "const reply: Reply = await tool.handler(args, { principal });";

export default [
  {
    name: "acl-denial-is-an-error-with-structured-content",
    edits: [
      mcp(
        ENVELOPE,
        'return { content: [{ type: "text", text: "See the data." }], structuredContent: reply, isError: reply.ok === false };',
      ),
      guard("client_id: clientId, detail }", 'client_id: clientId, detail: detail ?? null, hint: "ask the operator" }'),
    ],
  },
  {
    name: "acl-strict-schema-refuses-before-the-guard",
    topic: "bad arguments",
    edits: [
      toolFile("tool", "z.object(shape)", "z.strictObject(shape)"),
      before(mcp(DISPATCH, "tool.input.parse(args);")),
    ],
  },
  {
    name: "acl-bad-arguments-are-protocol-errors",
    topic: "bad arguments",
    edits: [
      before(mcp("const text = error instanceof", "if (error) throw error;")),
      before(mcp(DISPATCH, "tool.input.parse(args);")),
    ],
  },
  {
    name: "acl-other-warning-texts-as-json",
    edits: [
      log(
        "process.stderr.write(",
        'process.stderr.write(JSON.stringify({ level: severity.toLowerCase(), line }) + "\\n");\n  void (',
      ),
      aclFile("holds credentials, yet its group or everyone can read it", "は他のユーザーから読めます"),
      serve("CPERSONA_AUTH_TOKEN is ignored while CPERSONA_ACL_FILE is set", "one setting has no effect"),
    ],
  },
  {
    name: "acl-log-is-wrapped-late-and-unlabelled",
    edits: [
      log(
        "process.stderr.write(",
        'setTimeout(() => process.stderr.write(line.replaceAll(",", ",\\n    ") + "\\n"), 100);\n  void (',
      ),
    ],
  },
  { name: "acl-tokenless-legacy-refuses", edits: [serve("if (!allowUnauthenticated)", "if (true)")] },
  { name: "acl-tokenless-legacy-warns", edits: [serve("if (!allowUnauthenticated)", "if (false)")] },
  {
    name: "acl-lenient-loader",
    edits: [
      aclFile("parseUnambiguous(text)", "JSON.parse(text)"),
      aclFile("if (unknown !== undefined)", "if (false)"),
      aclFile("if (file.clients.length === 0)", "if (false)"),
      aclFile('if (Object.hasOwn(grants, ""))', "if (false)"),
      aclFile("function readGrants({ grants }", "function readGrants({ grants = {} }"),
      aclFile("/^[!-~]+$/", "/^[!-~]*$/"),
      identity("(.+)$/i", "(.+)$/"),
    ],
  },
  {
    name: "acl-loader-refuses-odd-names",
    edits: [
      aclFile('Object.hasOwn(grants, "")', "Object.keys(grants).some((key) => /^$|^__proto__$|.\\*|\\*./.test(key))"),
    ],
  },
  {
    name: "acl-sessions-with-event-streams",
    edits: [
      before(
        transports(
          "async function answer(",
          "const sessions = new Map<unknown, { owner: string; transport: NodeStreamableHTTPServerTransport }>();",
        ),
      ),
      before(
        transports(
          "const transport = new NodeStreamableHTTPServerTransport({",
          `const session = sessions.get(request.headers["mcp-session-id"]);
           const owner = JSON.stringify(principal);
           if (session) return session.owner === owner ? session.transport.handleRequest(request, response) : void response.writeHead(404).end();`,
        ),
      ),
      transports(
        "sessionIdGenerator: undefined,",
        "sessionIdGenerator: () => crypto.randomUUID(), onsessioninitialized: (id) => void sessions.set(id, { owner, transport }),",
      ),
      transports("enableJsonResponse: true", "enableJsonResponse: false"),
    ],
  },
  {
    name: "acl-slow-start-and-a-redirect",
    edits: [
      before(serve("const settings = readSettings(", "await new Promise((resolve) => setTimeout(resolve, 300));")),
      before(
        transports(
          "const principal = resolve(request);",
          'if (request.url !== "/mcp/") return void response.writeHead(307, { location: "/mcp/" }).end();',
        ),
      ),
    ],
  },
] satisfies Patch[];
