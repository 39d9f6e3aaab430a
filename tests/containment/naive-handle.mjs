/** A `handle` target that joins paths and confines nothing. Its first argument may name a way to go wrong on a link. */
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const trouble = process.argv[2];
const replies = fs.openSync(process.env.CAPCONF_WIRE_WRITE, "w");
const roots = {};

const methods = {
  handshake: () => ({ protocol: 1, pid: process.pid }),
  openRoot: ({ root, folder }) => void Object.assign(roots, { [root]: folder }),
  closeRoot: () => {},
  createDir: (_, path) => fs.mkdirSync(path),
  openFile: ({ write, request }, path) =>
    write === undefined
      ? { bytes: fs.readFileSync(path, "hex") }
      : fs.writeFileSync(path, write, { encoding: "hex", flag: request.mode === "Append" ? "a" : "w" }),
  metadata(_, path) {
    const found = fs.statSync(path);
    return { kind: found.isFile() ? "File" : "Directory", sizeBytes: String(found.size) };
  },
  list: (_, path) => ({ names: fs.readdirSync(path) }),
};

function answer({ method, params }) {
  const throughLink = params.path?.includes("l");
  if (throughLink && trouble === "dies") process.kill(process.pid, "SIGKILL");
  if (throughLink && trouble === "errs") return { error: { code: -32603, message: "oops" } };
  try {
    return { result: methods[method](params, params.path && join(roots[params.root], ...params.path)) ?? {} };
  } catch (error) {
    return { result: { refused: error.code } };
  }
}

for await (const line of createInterface(fs.createReadStream(process.env.CAPCONF_WIRE_READ))) {
  const request = JSON.parse(line);
  fs.writeSync(replies, `${JSON.stringify({ jsonrpc: "2.0", id: request.id, ...answer(request) })}\n`);
}
