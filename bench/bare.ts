/** Does again what a run was recorded doing, with no kit: the same spawns, and the same messages to each server. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { Agent } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";
import { isListening, send, vacantPort } from "../harness/drivers/mcp/http.ts";
import { type Sample, timed } from "./measure.ts";
import type { Message, Recording } from "./subjects/recorder.ts";

export function readRecordings(notes: string): Recording[] {
  return globSync("*.json", { cwd: notes, absolute: true }).map((file) => JSON.parse(readFileSync(file, "utf8")));
}

async function listening(child: ChildProcess, port: number): Promise<void> {
  while (child.exitCode === null && !child.killed && !(await isListening(port))) await sleep(10);
}

async function converse(child: ChildProcess, port: number, messages: Message[]): Promise<void> {
  const agent = new Agent({ keepAlive: true });
  const lines = createInterface({ input: child.stdout as NodeJS.ReadableStream });
  if (messages[0]?.http) await listening(child, port);
  for (const { body, http } of messages) {
    if (http) await text(await send(port, { ...(http as Parameters<typeof send>[1]), body, agent }));
    else child.stdin?.write(body);
    if (!http && "id" in JSON.parse(body)) await once(lines, "line");
  }
  agent.destroy();
}

async function replay(recording: Recording): Promise<void> {
  const { words, cwd, env, stdin, messages, killedAfterMs }: Recording = JSON.parse(
    JSON.stringify(recording).replaceAll(recording.folder, `${recording.copy}-in-use`),
  );
  const port = env.CPERSONA_HTTP_PORT ? ((await vacantPort()) as number) : 0;
  const child = spawn(words[0] as string, words.slice(1), {
    cwd,
    env: { ...env, CPERSONA_HTTP_PORT: String(port) },
    timeout: messages.length === 0 ? killedAfterMs : undefined,
  });
  const closed = once(child, "close");
  child.stdin.on("error", () => {});
  child.stdout.resume();
  child.stderr.resume();
  if (messages.length === 0) child.stdin.end(stdin);
  else await Promise.race([converse(child, port, messages), closed]).finally(() => child.kill("SIGKILL"));
  await closed;
}

/** The folders are put back before the clock starts. */
export function bare(recordings: Recording[], jobs: number): Sample {
  return () => {
    for (const { copy } of recordings) {
      rmSync(`${copy}-in-use`, { recursive: true, force: true });
      cpSync(copy, `${copy}-in-use`, { recursive: true, verbatimSymlinks: true });
    }
    const queue = recordings.values();
    const lane = async (): Promise<void> => {
      for (const recording of queue) await replay(recording);
    };
    return timed(() => Promise.all(Array.from({ length: jobs }, lane)))();
  };
}
