/** A worker: the process in which a user's modules are loaded, and the cases run. */
import { blamingDisk } from "../../harness/disk-failure.ts";
import { CannotRun } from "../../harness/errors.ts";
import { withoutSecrets } from "../../harness/process/secrets.ts";
import { buildStepsOf } from "../input/target.ts";
import type { Reply, Requests } from "../pool/protocol.ts";
import { CaseRunner } from "./case-runner.ts";

const send = process.send?.bind(process) as (reply: Reply) => void;
const exit = process.exit.bind(process);
// The channel is the kit's. Code that finds `process.send` takes it for its own.
process.send = undefined;

const V8_FLAGS = [
  // With memory to spare, V8 lets garbage reach four times what is live.
  "--heap-growing-percent=100",
  // Cases are many and short, so optimising as eagerly as V8 does costs more than it saves.
  "--max-inlined-bytecode-size-cumulative=200",
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=500000"] : []),
];
// Not at once: under other flags Node cannot use the compiled code of its own modules, and loads them slowly.
setTimeout(async () => V8_FLAGS.forEach((await import("node:v8")).setFlagsFromString), 500).unref();

let runner: CaseRunner;

const requests: Requests = {
  async load({ settings, folder, built, lazy }) {
    const steps = built ? [] : await buildStepsOf(settings);
    if (steps.length === 0) runner = await CaseRunner.load(settings, folder, lazy);
    return steps;
  },
  plan: () => runner.plan(),
  adopt: async (facts) => runner.adopt(facts),
  run: ({ jobs, stressSeconds }) => runner.run(jobs, stressSeconds),
  inspect: async (params) => (await import("./inspect.ts")).inspect(params),
};

process.on("message", async ({ name, params }: { name: keyof Requests | "exit"; params: never }) => {
  if (name === "exit") {
    await runner?.close();
    return exit(0);
  }
  try {
    send({ value: (await requests[name](params)) ?? null });
  } catch (error) {
    const cause = blamingDisk(error);
    const text = cause instanceof CannotRun ? cause.message : ((cause as Error)?.stack ?? String(cause));
    send({ error: withoutSecrets(text) });
  }
});
process.on("disconnect", () => exit(1));
