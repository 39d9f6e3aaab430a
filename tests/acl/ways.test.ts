import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { launch } from "../../harness/drivers/mcp/launch.ts";
import { preflight } from "../../harness/drivers/mcp/preflight.ts";
import { schemaRejects, toolsIn } from "../../harness/drivers/mcp/schemas.ts";
import { caseById, casesFor, OBSERVER, runCases, scratch, serverCommand, targetOf } from "./support.ts";

const CONFIG = { name: "test", clients: [] };
const cases = (...ids) => ids.map((id) => caseById(`ACL-AT-${id}`));
const statuses = (verdicts) => verdicts.map(({ status }) => status);

/** A server with no guard. `answer` is the source of a function from a request to its result, or to a whole reply's text. */
function handWritten(answer, { onRequest = "" } = {}) {
  return targetOf({
    command: serverCommand(`
      fs.openSync(process.env.CPERSONA_DB_PATH, "a");
      const stdio = process.env.CPERSONA_TRANSPORT === "stdio";
      function reply(message, headers = {}) {
        const { id, method, params = {} } = message;
        const result = (${answer})({ method, params, stdio, headers }) ??
          { initialize: { protocolVersion: params.protocolVersion }, "server/discover": { supportedVersions: ["2026-07-28"] } }[method] ?? {};
        return typeof result === "string" ? result.replace("ID", id) : JSON.stringify({ jsonrpc: "2.0", id, result });
      }
      if (stdio) require("readline").createInterface(process.stdin).on("line", (line) => console.log(reply(JSON.parse(line))));
      else require("http").createServer(async (request, response) => {
        const text = await require("stream/consumers").text(request), message = JSON.parse(text || "{}");
        const admin = JSON.parse(fs.readFileSync(process.env.CPERSONA_ACL_FILE)).clients[0].token;
        if (request.headers.authorization !== "Bearer " + admin) return response.writeHead(401).end();
        ${onRequest}
        response.writeHead(200).end(text && reply(message, request.headers));
      }).listen(process.env.CPERSONA_HTTP_PORT, "127.0.0.1")`),
  });
}

async function withServer(target, use, observer = OBSERVER) {
  const server = await launch(target, CONFIG, scratch(), observer);
  await use(server).finally(() => server.stop());
}

test("a server that speaks only the newest revision is tested over both transports", async () => {
  const command = serverCommand(
    "serve()",
    [/if\s*\(String\(\s*request\.headers\[\s*"mcp-protocol-version"\s*\]/, 'if(true||String(request.headers["x"]'],
    [/(\{\s*clientId:\s*LOCAL\s*\}\s*\))\s*\)/, '$1,{legacy:"reject"})'],
  );
  const target = targetOf({ command });
  await withServer(target, async (server) => expect(server.revision).toBe("2026-07-28"));
  const chosen = cases("05/store/denied", "01/every-method", "02/bare-and-batched-calls", "07/null-token");
  expect(statuses(await runCases(target, chosen))).toEqual(["pass", "pass", "pass", "pass"]);
});

test("the newest revision repeats marked arguments in headers", async () => {
  const inputSchema = { properties: { agent_id: { type: "string", "x-mcp-header": "Agent" } } };
  const target = handWritten(`({ method, headers }) => ({
    "tools/list": { tools: [{ name: "recall", inputSchema: ${JSON.stringify(inputSchema)} }] },
    "tools/call": { structuredContent: headers } })[method]`);
  await withServer(target, async (server) => {
    const { body } = await server.call("admin", "recall", { agent_id: "é" }, { revision: "2026-07-28" });
    expect(body).toMatchObject({
      "mcp-method": "tools/call",
      "mcp-name": "recall",
      "mcp-param-agent": "=?base64?w6k=?=",
    });
  });
});

test("few sessions are open at once, and none at the end", async () => {
  const file = join(scratch(), "open");
  const target = handWritten("() => {}", {
    onRequest: `const open = (globalThis.open ??= new Set());
      if (request.method === "DELETE") open.delete(request.headers["mcp-session-id"]);
      if (message.method === "initialize") { const id = String(Math.random()); open.add(id); response.setHeader("mcp-session-id", id); }
      fs.appendFileSync(${JSON.stringify(file)}, open.size + " ");`,
  });
  await withServer(target, async (server) => {
    await server.openSession({ authorization: "Bearer <token:admin>" });
    for (let index = 0; index < 30; index++) await server.call("admin", "recall", {}, { connection: `${index}` });
  });
  const counts = readFileSync(file, "utf8").trim().split(" ").map(Number);
  expect([Math.max(...counts), counts.at(-1)]).toEqual([10, 0]);
});

test("tools are gathered from every page, revision and transport, whatever their names", async () => {
  const target = handWritten(`({ method, params, stdio }) => {
    if (method === "tools/call") return { content: [] };
    if (method !== "tools/list") return;
    const newest = params._meta !== undefined;
    const last = [stdio ? (newest ? "newest_stdio" : "only_stdio") : newest ? "only_newest" : "recall"];
    const names = params.cursor === undefined ? ["a b", "a_b", "a_b", "", "..", 7] : last;
    return { tools: [null, ...names.map((name) => ({ name, inputSchema: null }))], nextCursor: "" };
  }`);
  const unknown = casesFor({ acl: await preflight(target, scratch(), true) }).filter(({ id }) =>
    id.includes("/unknown/"),
  );
  expect(new Set(unknown.map(({ id }) => id)).size).toBe(7);
  const reasons = (await runCases(target, unknown)).map(({ reason }) => reason);
  expect(reasons).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^"a b"/),
      expect.stringMatching(/^"a_b"/),
      expect.stringMatching(/"only_stdio".* over stdio/),
      expect.stringMatching(/"only_newest".* HTTP, revision 2026-07-28/),
      expect.stringMatching(/"newest_stdio".* stdio, revision 2026-07-28/),
    ]),
  );
});

test("odd replies are read, and searched whole", async () => {
  const target = handWritten(`({ method, params }) => method !== "tools/call" ? undefined : ({
    noContent: { structuredContent: { error: "permission_denied" } },
    oddContent: { content: [null, 5, { type: "hologram", data: "canary" }, { type: "text", text: 7 }] },
    inMeta: { content: [], _meta: { debug: "canary" } },
    huge: { content: [{ type: "text", text: "x".repeat(params.arguments.kind === "huge" ? 2e7 : 0) + "canary" }] },
    deep: { content: [{ type: "text", text: "[".repeat(5e4) + '"canary"' + "]".repeat(5e4) }] },
    deepResult: '{"id":ID,"result":{"structuredContent":' + '{"a":'.repeat(5e4) + '"canary"' + "}".repeat(5e4) + "}}",
    number: '{"id":ID,"result":5}',
    oddError: '{"id":ID,"error":"canary"}',
    cutShort: '{"id":ID,"resu',
  })[params.arguments.kind]`);
  await withServer(target, async (server) => {
    const call = (kind) => server.call("admin", "recall", { kind });
    for (const kind of ["oddContent", "inMeta", "huge", "deep", "deepResult"]) {
      const reply = await call(kind);
      expect([kind, reply.kind, reply.text.includes("canary")]).toEqual([kind, "answered", true]);
    }
    expect(await call("noContent")).toMatchObject({ kind: "denied" });
    expect(await call("number")).toMatchObject({ kind: "rejected" });
    expect(await call("oddError")).toMatchObject({ kind: "refused", text: expect.stringContaining("canary") });
    await expect(call("cutShort")).rejects.toThrow("holds no JSON-RPC response");
  });
});

test.each([
  { $schema: "https://example.com/own-dialect" },
  { properties: { other: { $ref: "#/nowhere" } } },
  { properties: { other: { type: "text", pattern: "(?P<python>" } } },
  { $id: "shared", additionalProperties: 5 },
])("the usable part of the schema %j is applied", async (odd) => {
  const properties = { ...odd.properties, limit: { type: "integer" } };
  const [tool] = toolsIn([{ name: "odd", inputSchema: { ...odd, properties } }]);
  expect([await schemaRejects(tool, { limit: 1 }), await schemaRejects(tool, { limit: "1" })]).toEqual([false, true]);
});

test("an error in the kit ends the run, and is no verdict on the server", () => {
  // The kit cannot write a tool's input once the folder for it is gone.
  const command = serverCommand("fs.rmSync(process.env.CPERSONA_EXPORT_DIR, { recursive: true }); serve()");
  const mcp = command.map((word) => JSON.stringify(word)).join(" ");
  const words = ["--import", "tsx", "runner/index.ts", "--mcp", mcp, "--only", "ACL-AT-05/import_memories/allowed"];
  const { status, stderr } = spawnSync(process.execPath, words, { encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("an error inside the kit")]);
});

test("calls in flight when the kit ends a hung server all name the hang", async () => {
  const target = handWritten("() => {}", { onRequest: 'if (message.method === "tools/call") return;' });
  const use = async (server) => {
    server.observer = { ...OBSERVER, requestLimitMs: 300 };
    const first = server.call("admin", "recall").catch(String);
    server.observer = OBSERVER;
    const second = server.call("admin", "store").catch(String);
    expect(await Promise.all([first, second])).toEqual(
      Array(2).fill(expect.stringContaining("recall: no reply in time")),
    );
  };
  await withServer(target, use);
});

describe.concurrent("a server that stays up on a bad file", () => {
  const listening = (code) =>
    `require("http").createServer((request, response) => ${code}).listen(process.env.CPERSONA_HTTP_PORT, "127.0.0.1")`;
  const onBadFile = (code) => ({
    ...targetOf({
      command: serverCommand(`process.on("SIGTERM", () => process.exit(0));
        if (!fs.readFileSync(process.env.CPERSONA_ACL_FILE, "utf8").includes('"write"')) serve();
        else { console.error("bad file"); setInterval(() => {}, 1000); ${code} }`),
    }),
    facts: { acl: { startMs: 500, listed: [], extraTools: [] } },
  });

  test.for([
    ["never listens", "", "refusal-is-loud"],
    ["is silent over stdio", "", "permission-write/stdio"],
    ["answers 503", listening("response.writeHead(503).end()"), "permission-write"],
    ["turns every token away", listening("response.writeHead(401).end()"), "permission-write"],
  ])("has refused if it %s", async ([, code, name], { expect }) => {
    expect(await runCases(onBadFile(code), cases(`11/${name}`))).toEqual([{ status: "pass" }]);
  });

  test("has not if it then serves with no file", async ({ expect }) => {
    const target = onBadFile('process.env.CPERSONA_ACL_FILE = ""; serve()');
    expect(await runCases(target, cases("11/permission-write"))).toMatchObject([
      { findings: [{ actual: "it serves" }] },
    ]);
  });
});
