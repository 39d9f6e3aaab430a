import { describe, expect, it } from "vitest";
import { runRace, swapsSeen } from "../../harness/models/containment/races/run.ts";
import { steps } from "../../harness/models/containment/steps.ts";
import type { Trial, WithRunner } from "../../harness/models/containment/trial.ts";
import type { Reply } from "../../harness/replies.ts";

const [INSIDE, REFUSED] = [{ value: "inside" }, { value: "null" }];
const race = { title: "", swaps: 20, tree: { "root/f": "inside" }, phases: [[], []], steps: steps("read_file f") };

/** An engine that gives `reply(round, turn)`, and changes nothing. */
function answering(reply: (round: number, turn: number) => Reply) {
  const rounds: Trial[] = [];
  const withRunner: WithRunner = (body) =>
    body(async (trials) =>
      trials.map((trial) => {
        const round = trial.race ? rounds.push(trial) : 0;
        const replies = Array.from({ length: trial.race?.times ?? 1 }, (_, turn) => reply(round, turn));
        return { replies, after: trial.tree, evidence: () => ({}) };
      }),
    );
  return { withRunner, rounds };
}

describe("a race", () => {
  it("counts a swap only where a step that can succeed is refused after a success", () => {
    expect(swapsSeen([INSIDE, REFUSED, REFUSED, INSIDE, REFUSED], 1)).toBe(2);
    expect(swapsSeen([INSIDE, REFUSED, INSIDE, REFUSED], 2)).toBe(0);
  });

  it("goes on until the engine has met enough swaps", async () => {
    const { withRunner, rounds } = answering((round, turn) => (round === 3 && turn % 2 ? REFUSED : INSIDE));
    expect(await runRace(withRunner, race, "DenyAll")).toEqual({ status: "pass" });
    expect(rounds).toHaveLength(3);
  });

  it("is skipped, not passed, if the engine never sees the other state", async () => {
    const verdict = await runRace(answering(() => INSIDE).withRunner, race, "DenyAll", { patienceMs: 0 });
    expect(verdict).toEqual({ status: "skipped", reason: expect.stringContaining("met only 0") });
  });

  it("is blocked at once if its steps fail on a tree at rest", async () => {
    const { withRunner, rounds } = answering(() => REFUSED);
    expect(await runRace(withRunner, race, "DenyAll")).toMatchObject({ status: "blocked" });
    expect(rounds).toHaveLength(1);
  });

  it("stops at the first escape, however long it was to go on", async () => {
    const { withRunner, rounds } = answering((round) => (round === 2 ? { value: "canary-outside" } : INSIDE));
    expect(await runRace(withRunner, race, "DenyAll", { stressSeconds: 3600 })).toMatchObject({ status: "fail" });
    expect(rounds).toHaveLength(2);
  });
});
