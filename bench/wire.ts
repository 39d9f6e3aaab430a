/** The wire's rows of the benchmark. Each function measures one side of a comparison, once. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { join as shellJoin } from "shlex";
import { FakeClock, fixedClock } from "../fakes/clock.ts";
import { FakeHost } from "../fakes/host.ts";
import { Embedding } from "../harness/drivers/embedding/connection.ts";
import { type RunOptions, runTarget } from "../runner/run.ts";
import { connectWire } from "../runner/wire/connect.ts";

const ROUND_TRIPS = 50_000;
const NODE_WITH_TSX = [process.execPath, "--import", import.meta.resolve("tsx")];
const CALL = { jsonrpc: "2.0", id: 1, method: "clock.now", params: { target: "clock" } };

const ECHO = `require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => process.stdout.write(JSON.stringify(JSON.parse(line)) + "\\n"));`;

/** An adapter with no engine: its `createToken` only makes host calls. */
const caller = (
  calls: number,
): string => `import { serve } from "${new URL("../adapter/wire/index.ts", import.meta.url)}";
  serve({
    describe: () => ({ name: "caller", languageRevision: "", backends: ["tree"], phase: 2, orders: [] }),
    createToken(_, host) {
      for (let call = 0; call < ${calls}; call++) host.call("clock.now", { target: "clock" });
      return {};
    },
  });`;

/** Does `trips` twice, and returns the rate of the second time, when both processes are warm. */
async function warmRate(count: number, trips: () => Promise<unknown>): Promise<number> {
  await trips();
  const began = performance.now();
  await trips();
  return (1000 * count) / (performance.now() - began);
}

/** Round trips a second of a bare JSON-lines echo between two Node processes. */
export async function echoRate(count = ROUND_TRIPS): Promise<number> {
  const child = spawn(process.execPath, ["-e", ECHO], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout });
  const send = (message: unknown): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  const trips = (): Promise<void> =>
    new Promise((resolve) => {
      let left = count;
      lines.removeAllListeners("line").on("line", (line) => (--left > 0 ? send(JSON.parse(line)) : resolve()));
      send(CALL);
    });
  const rate = await warmRate(count, trips);
  child.stdin.end();
  await once(child, "exit");
  return rate;
}

/** Host calls a second over the wire, each checked against its schema, answered by a fake and traced. */
export async function hostCallRate(count = ROUND_TRIPS): Promise<number> {
  const command = [...NODE_WITH_TSX, "--input-type=module", "-e", caller(count)];
  const env = process.env as Record<string, string>;
  const wire = await connectWire({ command }, { cwd: process.cwd(), env, folder: tmpdir(), startupMs: 120_000 });
  try {
    const embedding = await Embedding.open(wire.adapter, wire.process);
    return await warmRate(count, async () => {
      const host = new FakeHost();
      host.add("clock", new FakeClock(fixedClock(0)));
      await embedding.begin(host);
      await embedding.step("createToken", { token: "token" });
    });
  } finally {
    await wire.close();
  }
}

async function embeddingMs(options: RunOptions): Promise<number> {
  const { gate, durationMs } = await runTarget({ ...options, surface: "embedding" });
  if (!gate.holds) throw new Error(`a failing run measures nothing: ${gate.problems.join("; ")}`);
  return durationMs;
}

const inReference = (path: string): string => fileURLToPath(new URL(`../impl/${path}/index.ts`, import.meta.url));

/** Milliseconds for the embedding cases, all of them by default, through the reference's TypeScript adapter. */
export function inProcessMs(options: RunOptions = {}): Promise<number> {
  return embeddingMs({ ...options, engine: inReference("adapter") });
}

/** Milliseconds for the same cases with that adapter served over the wire. */
export function overWireMs(options: RunOptions = {}): Promise<number> {
  return embeddingMs({ ...options, adapter: shellJoin([...NODE_WITH_TSX, inReference("wire")]) });
}
