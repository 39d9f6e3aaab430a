/** Patches that give the reference ACL server other ways in. */
import type { Edit } from "../faults/patch.ts";
import { before, transports } from "./patches.ts";

export const profiles = (find: string, replace: string): Edit => ["acl/profiles.ts", find, replace];

/** Sessions, each tied to the client that opened it. At most 12 are open at once, and DELETE frees one. */
export const sessions = (): Edit[] => [
  before(transports("async function answer(", "const sessions = new Map();")),
  before(
    transports(
      'if (request.method !== "POST") {',
      `const session = sessions.get(request.headers["mcp-session-id"]);
       const same = JSON.stringify(session?.principal) === JSON.stringify(principal);
       if (session) return same ? session.transport.handleRequest(request, response) : void response.writeHead(404).end();
       if (sessions.size >= 12) return void response.writeHead(429).end();`,
    ),
  ),
  transports(
    "sessionIdGenerator: undefined,",
    `sessionIdGenerator: () => crypto.randomUUID(),
     onsessioninitialized: (id) => void sessions.set(id, { principal, transport }),
     onsessionclosed: (id) => void sessions.delete(id),`,
  ),
];

/** HTTP+SSE at /sse, whose calls are made as `caller`. If `tied`, only the client that opened a stream may post to it. */
export const SSE = (caller: string, tied = true): Edit[] => [
  before(transports("async function answer(", "const streams = new Map();")),
  before(
    transports(
      'if (request.method !== "POST") {',
      `if (request.method === "GET" && request.url === "/sse") {
         const endpoint = "/messages?session=" + crypto.randomUUID();
         const emit = (event: string, data: string) => void response.write("event: " + event + "\\ndata: " + data + "\\n\\n");
         const link = { start: async () => {}, close: async () => {}, send: async (message: object) => emit("message", JSON.stringify(message)) };
         streams.set(endpoint, { link, opener: principal.clientId });
         await mcpServer(tools, ${caller}).connect(link);
         response.writeHead(200, { "content-type": "text/event-stream" });
         return emit("endpoint", endpoint);
       }
       const stream = streams.get(request.url);
       if (stream) {
         const body = await (await import("node:stream/consumers")).json(request);
         if (${tied} && stream.opener !== principal.clientId) return void response.writeHead(403).end();
         if (Array.isArray(body)) return void response.writeHead(400).end();
         stream.link.onmessage(body);
         return void response.writeHead(202).end();
       }`,
    ),
  ),
];
