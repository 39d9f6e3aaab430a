// An adapter that writes its own lines. `node raw-adapter.mjs METHOD CODE` evaluates CODE in place of that method's reply.
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";

const [culprit, code] = process.argv.slice(2);
const output = fs.openSync(process.env.CAPCONF_WIRE_WRITE, "w");
const write = (text) => fs.writeFileSync(output, text);
const send = (message) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const results = {
  handshake: { protocol: 1, pid: process.pid },
  describe: { name: "raw", languageRevision: "0.11", backends: ["tree"], phase: 2, orders: [] },
};

for await (const line of createInterface({ input: fs.createReadStream(process.env.CAPCONF_WIRE_READ) })) {
  const { id, method } = JSON.parse(line);
  const reply = (result = results[method] ?? {}) => send({ id, result });
  if (method === culprit) runInNewContext(code, { Buffer, fs, id, output, process, reply, send, spawn, write });
  else if (method) reply();
}
