/** A small server with its own names, a YAML policy and an export tool. `--refuse` and `--bug` choose how it behaves. */
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { parse } from "yaml";

const names = ["db", "policy", "port", "exports", "export-needs", "refuse", "bug"];
const { values: options } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
const LEVELS = ["no", "view", "edit"];

function load(path) {
  if (!path.endsWith(".yaml")) throw new Error("the policy file must be YAML");
  const users = Object.entries(parse(readFileSync(path, "utf8")).users).map(([name, { key, rules }]) => {
    if (name === "local" ? key !== undefined : typeof key !== "string" || !key) throw new Error(`bad key of ${name}`);
    if (options.bug !== "any-role" && !rules.every(({ role }) => LEVELS.includes(role))) throw new Error("bad role");
    return { name, key, ranks: new Map(rules.map(({ space, role }) => [space, LEVELS.indexOf(role)])) };
  });
  if (new Set(users.map(({ key }) => key)).size < users.length) throw new Error("two users have one key");
  return users;
}

const users = load(options.policy);
openSync(options.db, "a");

const notes = [];
const notesOf = (space) => notes.filter((note) => !space || note.space === space);

function exportNotes({ space, path }) {
  if (options.exports && dirname(resolve(path)) !== options.exports && !resolve(path).startsWith(`${options.exports}/`))
    throw new Error("outside the export folder");
  writeFileSync(path, JSON.stringify(notesOf(options.bug === "exports-all" ? "" : space)));
  return { exported: true };
}

const TOOLS = {
  list_notes: { role: "view", takes: [], run: ({ space }) => ({ notes: notesOf(space) }) },
  add_note: { role: "edit", takes: ["text"], run: ({ space, text }) => ({ id: notes.push({ space, text }) }) },
  export_notes: { role: options["export-needs"], takes: ["path"], run: exportNotes },
};

function allows({ ranks } = { ranks: new Map() }, name, { space }) {
  const unconfined = name === "export_notes" && !options.exports && options.bug !== "exports-anywhere";
  const all = Math.min(ranks.get("*") ?? 0, ...ranks.values());
  const named = typeof space === "string" && !["", "*"].includes(space) && !unconfined;
  const rank = named ? (ranks.get(space) ?? ranks.get("*") ?? 0) : all;
  const role = options.bug === "viewers-write" ? "view" : unconfined ? "edit" : TOOLS[name].role;
  return rank >= LEVELS.indexOf(role);
}

const saying = (text, isError) => ({ result: { content: [{ type: "text", text }], isError } });

function call(user, { name, arguments: args = {} }) {
  if (!allows(user, name, args)) {
    if (options.refuse === "text") return saying(`Access denied to ${name}`, true);
    return { status: 403, error: { code: -32003, message: "Access denied" } };
  }
  if (typeof (args.space ?? "") !== "string") throw new Error("space must be a string");
  return saying(JSON.stringify(TOOLS[name].run(args)), false);
}

const METHODS = {
  initialize: () => ({ result: { protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "notes" } } }),
  "tools/list": () => ({
    result: {
      tools: Object.entries(TOOLS).map(([name, { takes }]) => {
        const properties = Object.fromEntries(["space", ...takes].map((each) => [each, { type: "string" }]));
        return { name, inputSchema: { type: "object", properties, required: takes } };
      }),
    },
  }),
  "tools/call": call,
};

function answer(user, { id, method, params }) {
  try {
    return { jsonrpc: "2.0", id, ...METHODS[method](user, params) };
  } catch (error) {
    return { jsonrpc: "2.0", id, error: { code: -32602, message: error.message } };
  }
}

const openers = [];

async function serve(request, response) {
  const user = users.find(({ key }) => key && request.headers.authorization === `Bearer ${key}`);
  if (!user || request.method !== "POST") return response.writeHead(user ? 405 : 401).end();
  const message = await json(request);
  const session = request.headers["mcp-session-id"];
  const isBorrowed = session !== undefined && openers[session] !== user;
  const { status = 200, ...reply } = isBorrowed ? { status: 403 } : answer(user, message);
  if (message.method === "initialize") response.setHeader("mcp-session-id", openers.push(user) - 1);
  if (status === 403 && options.refuse !== "rpc-status") return response.writeHead(403).end("Access denied");
  if (message.id === undefined) return response.writeHead(202).end();
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
}

if (options.port) createServer(serve).listen(Number(options.port), "127.0.0.1");
else
  createInterface({ input: process.stdin }).on("line", (line) => {
    const local = users.find(({ name }) => name === "local");
    const { status, ...reply } = answer(local, JSON.parse(line));
    if (reply.id !== undefined) console.log(JSON.stringify(reply));
  });
