/** Notes each command that a worker starts, with its folder and all that it is sent, so that it can be done again bare. */
import childProcess, { type SpawnOptions } from "node:child_process";
import { cpSync, fstatSync, readSync, writeFileSync } from "node:fs";
import http, { type RequestOptions } from "node:http";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";

export interface Message {
  body: string;
  /** Absent for a line on stdin. */
  http?: Pick<RequestOptions, "method" | "path" | "headers">;
}

export interface Recording {
  words: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: string;
  /** The case's scratch folder, and a copy of it as the command found it. */
  folder: string;
  copy: string;
  messages: Message[];
  /** If the kit ended it. */
  killedAfterMs?: number;
}

const SCRATCH = /^.*\/capconf-[^/]+\/[^/]+\/[^/]+/;
const { spawn } = childProcess;
const { request } = http;
const servers = new Map<string, Recording>();
let serial = 0;

function contents(descriptor: unknown): string {
  if (typeof descriptor !== "number") return "";
  const bytes = Buffer.alloc(fstatSync(descriptor).size);
  readSync(descriptor, bytes, 0, bytes.length, 0);
  return bytes.toString();
}

function recordingSpawn(program: string, args: string[], options: SpawnOptions): childProcess.ChildProcess {
  const { NODE_OPTIONS: _preload, ...env } = (options.env ?? {}) as Record<string, string>;
  const cwd = String(options.cwd);
  const [folder] = SCRATCH.exec(env.CPERSONA_DB_PATH ?? cwd) ?? [];
  if (!folder || !options.env) return spawn(program, args, options);
  const copy = join(process.env.BENCH_NOTES as string, `${process.pid}-${serial++}`);
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  const stdin = contents(options.stdio?.[0]);
  const recording: Recording = { words: [program, ...args], cwd, env, stdin, folder, copy, messages: [] };
  servers.set(env.CPERSONA_HTTP_PORT ?? "", recording);

  const child = spawn(program, args, { ...options, env });
  const write = child.stdin?.write.bind(child.stdin);
  if (child.stdin && write) child.stdin.write = (body: string) => recording.messages.push({ body }) > 0 && write(body);
  const began = performance.now();
  child.once("exit", (_, signal) => {
    if (signal === "SIGTERM" || signal === "SIGKILL") recording.killedAfterMs = Math.ceil(performance.now() - began);
    writeFileSync(`${copy}.json`, JSON.stringify(recording));
  });
  return child;
}

function recordingRequest(options: RequestOptions, onReply: () => void): http.ClientRequest {
  const outgoing = request(options, onReply);
  const end = outgoing.end.bind(outgoing);
  const { method, path, headers, port } = options;
  const note = (body: string): unknown =>
    servers.get(String(port))?.messages.push({ body, http: { method, path, headers } });
  return Object.assign(outgoing, { end: (body = "") => end(body).once("response", () => note(body)) });
}

if (process.send) {
  Object.assign(childProcess, { spawn: recordingSpawn });
  Object.assign(http, { request: recordingRequest });
  syncBuiltinESMExports();
}
