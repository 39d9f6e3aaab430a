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

// With memory to spare, V8 lets garbage reach four times what is live. A short run is over before that matters.
setTimeout(async () => (await import("node:v8")).setFlagsFromString("--heap-growing-percent=100"), 1000).unref();

let runner: CaseRunner;

const requests: Requests = {
  async load({ settings, folder, built }) {
    const steps = built ? [] : await buildStepsOf(settings);
    if (steps.length === 0) runner = await CaseRunner.load(settings, folder);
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
