import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { arbitraryTrial } from "../../harness/models/containment/generate.ts";
import { matches } from "../../harness/models/containment/judge.ts";
import { OPERATIONS } from "../../harness/models/containment/operations.ts";
import { Disk, PADDED } from "../../harness/models/containment/runners/disk-world.ts";
import { diskHandleRunner } from "../../harness/models/containment/runners/handle.ts";
import { showAnswers } from "../../harness/models/containment/show.ts";
import { steps } from "../../harness/models/containment/steps.ts";
import { rootedAt, type Step, type Trial } from "../../harness/models/containment/trial.ts";
import { effectOf, type Outcome } from "../../harness/models/containment/world/effects.ts";
import { differences, entriesOf, linkTarget, type World } from "../../harness/models/containment/world/entries.ts";
import { permitted, startingWorld } from "../../harness/models/containment/world/permitted.ts";
import { walk } from "../../harness/models/containment/world/walk.ts";
import { pathHandle } from "./handles.ts";

const ROOT = `${PADDED}/root`;
const KEEPS_FINAL_LINK = ["entry_kind", "create_new", "mkdir", "remove", "remove_dir", "rename"];

/** The model with no root and no policy: what Linux should do. */
function unconfined(world: World, { op, path, to = path }: Step): Outcome {
  const [at, destination] = [path, to].map(
    (each) => walk(world, ROOT, each.split("/"), !KEEPS_FINAL_LINK.includes(op)).at,
  );
  return (at && destination && effectOf(world, { op }, at, destination)) || { answer: { refused: true }, world };
}

/** The model ends at the top of its tree and the disk does not, so the tree is put where no link can climb that far. */
function lowered({ tree, steps }: Trial): Trial {
  const entries = Object.entries(tree).map(([path, entry]) => [
    `${PADDED}/${path}`,
    linkTarget(entry)?.startsWith("/") ? { link: `/${PADDED}${entry.link}` } : entry,
  ]);
  return { tree: Object.fromEntries(entries), mounts: { default: { folder: ROOT, policy: "any" } }, steps };
}

it.runIf(process.platform === "linux")("the model's walk and effects agree with the kernel", async () => {
  const scratch = mkdtempSync(join(tmpdir(), "capconf-test-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const kernel = diskHandleRunner((folder) => pathHandle(folder), new Disk(scratch));
  const operations = OPERATIONS;
  const throughLinks = new Set<string>();
  const trials = fc
    .sample(arbitraryTrial(fc, "any", operations), { seed: 1, numRuns: 600, unbiased: true })
    .map(lowered);
  for (const trial of trials) {
    const [{ replies, after }] = await kernel([trial]);
    let world = startingWorld(trial);
    for (const [index, step] of trial.steps.entries()) {
      const outcome = unconfined(world, step);
      expect(matches(replies[index], outcome.answer), JSON.stringify({ trial, step, reply: replies[index] })).toBe(
        true,
      );
      if (!("refused" in outcome.answer) && walk(world, ROOT, step.path.split("/"), true).links > 0)
        throughLinks.add(step.op);
      world = outcome.world;
    }
    expect(differences(world.entries, entriesOf(after)), JSON.stringify(trial)).toEqual([]);
  }
  expect([...throughLinks].sort()).toEqual(operations.sort());
});

const REFUSAL = "a refusal (an error, null or false)";
const TREE = {
  "out/f": "outside",
  "root/d/f": "inside",
  "root/in": { link: "d" },
  "root/file": { link: "d/f" },
  "root/out": { link: "../out" },
  "root/dangling": { link: "d/missing" },
  "root/absolute": { link: "/root/d" },
};

it.each([
  ["DenyAll", "read_file in/f", REFUSAL],
  ["DenyAll", "remove file", REFUSAL],
  ["FollowWithinRoot", "read_file in/f", "inside"],
  ["FollowWithinRoot", "read_file file", `inside, or ${REFUSAL}`],
  ["FollowWithinRoot", "read_file absolute/f", `inside, or ${REFUSAL}`],
  ["FollowWithinRoot", "write_file dangling", REFUSAL],
  ["OperateOnFinalEntry", "read_file file", REFUSAL],
  ["OperateOnFinalEntry", "remove out", "true"],
  ["any", "read_file out/f", REFUSAL],
])("under %s, %s may answer: %s", (policy, written, answers) => {
  const setting = { tree: TREE, mounts: rootedAt(policy) };
  const outcomes = permitted(startingWorld(setting), setting, steps(written)[0]);
  expect(showAnswers(outcomes.map(({ answer }) => answer))).toBe(answers);
});
