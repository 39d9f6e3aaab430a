import { LATER_SPEC, type Spec, SYMLINK_POLICIES, type SymlinkPolicy } from "../../adapter/names.ts";
import type { Verdict } from "../../harness/case.ts";
import { check } from "../../harness/models/containment/check.ts";
import { arbitraryTrial, drawing } from "../../harness/models/containment/generate.ts";
import { OPERATIONS } from "../../harness/models/containment/operations.ts";
import { runRace } from "../../harness/models/containment/races/run.ts";
import { Disk } from "../../harness/models/containment/runners/disk-world.ts";
import {
  type CreateInMemory,
  diskHandleRunner,
  memoryHandleRunner,
  type OpenOnDisk,
} from "../../harness/models/containment/runners/handle.ts";
import { search } from "../../harness/models/containment/search.ts";
import type { Row, WithRunner } from "../../harness/models/containment/trial.ts";
import { changingRows } from "../../suites/cap/11-symlinks/changing.ts";
import { contractRows, generatedHeader } from "../../suites/cap/11-symlinks/links.ts";
import { raceRows } from "../../suites/cap/11-symlinks/races.ts";
import { removeTreeRace, removeTreeRows } from "../../suites/cap/11-symlinks/remove-tree.ts";
import { requestRows } from "../../suites/cap/13-files/handle-requests.ts";
import { makeScratch, removeScratch } from "../folders.ts";

export type { Tree } from "../../fakes/tree.ts";
export type { Verdict } from "../../harness/case.ts";
export type { DirectoryHandle, FileHandle } from "../../harness/models/containment/runners/handle.ts";

/** How to get a handle: on a real folder, or holding a tree in memory. */
export type Subject = { onDisk: OpenOnDisk } | { inMemory: CreateInMemory };

export interface ContractOptions {
  /** Default: all three. */
  policies?: readonly SymlinkPolicy[];
  /** `2026-11-21` adds the removal of a `Tree`. */
  spec?: Spec;
  seed?: number;
  /** How long each race and each generator goes on, at the least. */
  stressSeconds?: number;
}

export interface ContractCheck {
  /** The ID that the same check has as a case. */
  name: string;
  run(): Promise<Verdict>;
}

const GENERATED_TRIALS = 100;

function runnerFor(subject: Subject): WithRunner {
  if ("inMemory" in subject) return (body) => body(memoryHandleRunner(subject.inMemory));
  return async (body) => {
    const scratch = makeScratch();
    try {
      return await body(diskHandleRunner(subject.onDisk, new Disk(scratch)));
    } finally {
      removeScratch(scratch);
    }
  };
}

/** The contract table and a generator; for a handle on disk, the races too. */
export function handleContract(subject: Subject, options: ContractOptions = {}): ContractCheck[] {
  const { policies = SYMLINK_POLICIES, seed = 1, stressSeconds = 0 } = options;
  const [withRunner, onDisk] = [runnerFor(subject), "onDisk" in subject];
  const removesTrees = options.spec === LATER_SPEC;
  const racesOf = (policy: SymlinkPolicy) => [...raceRows(policy), ...(removesTrees ? [removeTreeRace(policy)] : [])];
  const checksOf = (requirement: string, rows: Row[]): ContractCheck[] =>
    rows.map(({ name, trials }) => ({
      name: `${requirement}/${name}`,
      run: () => withRunner((runner) => check(runner, trials())),
    }));
  return policies.flatMap((policy) => [
    ...checksOf("CAP-AT-11", contractRows(policy, { onDisk })),
    ...checksOf("CAP-AT-11", onDisk ? changingRows(policy) : []),
    ...checksOf("CAP-AT-11", removesTrees ? removeTreeRows(policy) : []),
    ...checksOf("CAP-AT-13", requestRows(policy)),
    {
      name: `CAP-AT-11/${generatedHeader(policy).name}`,
      run: async () => {
        const draw = drawing(GENERATED_TRIALS, (fc) => arbitraryTrial(fc, policy, OPERATIONS));
        return (await search(withRunner, draw, { seed, stressSeconds }))[0];
      },
    },
    ...(onDisk ? racesOf(policy) : []).map(({ name, race }) => ({
      name: `CAP-AT-11/${name}`,
      run: () => runRace(withRunner, race, policy, { stressSeconds }),
    })),
  ]);
}
