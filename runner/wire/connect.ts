/** Starts a command that speaks the wire protocol, and presents it as an ordinary adapter. */
import { existsSync } from "node:fs";
import { HANDLE_METHODS } from "../../adapter/handle.ts";
import type { Host } from "../../adapter/host.ts";
import { type EmbeddingAdapter, STEPS } from "../../adapter/steps.ts";
import type { WireTarget } from "../../adapter/target/index.ts";
import { HANDSHAKE } from "../../adapter/wire/handshake.ts";
import { PROTOCOL_VERSION, READ_VARIABLE, WRITE_VARIABLE } from "../../adapter/wire/protocol.ts";
import type { EngineProcess } from "../../harness/drivers/embedding/connection.ts";
import { parseFromAdapter } from "../../harness/drivers/embedding/replies.ts";
import { AdapterFault, CannotRun, EngineDied, NotImplemented } from "../../harness/errors.ts";
import { commandWords } from "../../harness/process/command.ts";
import { shellWord } from "../../harness/process/secrets.ts";
import type { Launch } from "./adapter-process.ts";
import { Link } from "./link.ts";
import type { Peer } from "./peer.ts";

export interface WireOptions extends Omit<Launch, "words"> {
  /** The scratch folder that the adapter moves to. */
  folder: string;
  /** How long the command may take to answer the handshake, and then each step until `setTimeout` is called. */
  startupMs: number;
  isHandle?: boolean;
}

export interface WireConnection {
  adapter: EmbeddingAdapter;
  process: EngineProcess;
  alive(): boolean;
  /** Changes how long one step may take. */
  setTimeout(ms: number): void;
  close(): Promise<void>;
}

/** Returns the ID of the adapter's process. */
async function shakeHands(peer: Peer, folder: string): Promise<number> {
  const reply = await peer.request("handshake", { protocol: PROTOCOL_VERSION, folder });
  // The version comes first: another version may well have other fields.
  const version = (reply as { protocol?: unknown } | null)?.protocol;
  if (typeof version === "number" && version !== PROTOCOL_VERSION) {
    throw new AdapterFault(`the adapter speaks protocol version ${version}, and this kit speaks ${PROTOCOL_VERSION}`);
  }
  return parseFromAdapter(HANDSHAKE.result, reply, "the reply to", "handshake").pid;
}

function startFailure(error: unknown, words: string[], stdout: string, stderr: string): CannotRun {
  const cause = error instanceof NotImplemented ? "the adapter has no `handshake` method" : (error as Error).message;
  const lines = [`cannot start the adapter \`${words.map(shellWord).join(" ")}\`: ${cause}`];
  if (error instanceof EngineDied && (error.death.how === "timeout" || error.death.code === 0)) {
    lines.push(
      `An adapter speaks on the pipes named in ${READ_VARIABLE} and ${WRITE_VARIABLE}, not on stdin and stdout.`,
    );
  }
  if (error instanceof EngineDied && error.death.how === "timeout") {
    lines.push(
      "It must end each message with a newline and flush it. If it is only slow, --start-timeout allows more.",
    );
  }
  if (stdout.trim()) lines.push("Its stdout:", stdout.trimEnd());
  if (stderr.trim()) lines.push("Its stderr:", stderr.trimEnd());
  return new CannotRun(lines.join("\n"), { cause: error });
}

function adapterOver({ peer, process }: Link): EmbeddingAdapter {
  const step = (name: string) => (params: unknown, host: Host) => peer.request(name, params, host);
  const steps = Object.fromEntries(Object.keys(STEPS).map((name) => [name, step(name)]));
  const reset = (params: unknown, host: Host): Promise<unknown> => {
    process.forgetOutput();
    // An adapter with nothing to drop may leave `reset` out, here as in TypeScript.
    return peer
      .request("reset", params, host)
      .catch((error) => (error instanceof NotImplemented ? {} : Promise.reject(error)));
  };
  return { ...steps, reset } as unknown as EmbeddingAdapter;
}

/** A directory handle has none of the steps, so the kit describes it. */
function handleOver({ peer, process }: Link): EmbeddingAdapter {
  const methods = Object.keys(HANDLE_METHODS).map((name) => [name, (params: unknown) => peer.request(name, params)]);
  return {
    ...Object.fromEntries(methods),
    describe: () => ({ name: "directory handle", languageRevision: "", backends: ["tree"], phase: 7, orders: [] }),
    reset() {
      process.forgetOutput();
      return {};
    },
  };
}

export async function connectWire(target: WireTarget, options: WireOptions): Promise<WireConnection> {
  const words = await commandWords(target.command);
  if (!existsSync(options.cwd))
    throw new CannotRun(`${options.isHandle ? "handle" : "embedding"}.cwd: ${options.cwd} does not exist`);
  const link = new Link(options.startupMs);
  await link.start({ ...options, words, env: { ...options.env, ...target.env } }).catch((error) => {
    throw startFailure(error, words, "", "");
  });
  const pid = await shakeHands(link.peer, options.folder).catch(async (error) => {
    await link.close();
    throw startFailure(error, words, link.process.takeStdout().slice(0, 2000), link.process.stderr.slice(-4000));
  });
  link.connected();
  return {
    adapter: options.isHandle ? handleOver(link) : adapterOver(link),
    process: { pid, folder: options.folder, takeStdout: () => link.process.takeStdout() },
    alive: () => link.alive,
    setTimeout: (ms) => {
      link.limitMs = ms;
    },
    close: () => link.close(),
  };
}
