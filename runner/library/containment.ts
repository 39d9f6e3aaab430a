/** `capconf/containment`: the path-handle contract of CAP 8.3, for the author of a DirectoryHandle. No engine is needed. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SYMLINK_POLICIES, type SymlinkPolicy } from "../../adapter/names.ts";
import type { Verdict } from "../../harness/case.ts";
import { check } from "../../harness/models/containment/check.ts";
import { search } from "../../harness/models/containment/generate.ts";
import { runRace } from "../../harness/models/containment/races/run.ts";
import { Disk } from "../../harness/models/containment/stages/disk-world.ts";
import {
  type CreateInMemory,
  diskHandleStage,
  memoryHandleStage,
  type OpenOnDisk,
} from "../../harness/models/containment/stages/handle.ts";
import { BUILTINS, HANDLE_REQUESTS, type Venue } from "../../harness/models/containment/trial.ts";
import { idOf } from "../../suites/cap/11-symlinks/link-rows.ts";
import { raceRows } from "../../suites/cap/11-symlinks/races.ts";
import { contractRows, diskRows } from "../../suites/cap/11-symlinks/rows.ts";
import { removeScratch } from "../folders.ts";

export type { Tree } from "../../fakes/tree.ts";
export type { Verdict } from "../../harness/case.ts";
export type { DirectoryHandle, FileHandle } from "../../harness/models/containment/stages/handle.ts";

/** How to get a handle: on a real folder, or holding a tree in memory. */
export type Subject = { onDisk: OpenOnDisk } | { inMemory: CreateInMemory };

export interface ContractOptions {
  /** Default: all three. */
  policies?: readonly SymlinkPolicy[];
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

function venueOf(subject: Subject): Venue {
  if ("inMemory" in subject) return (body) => body(memoryHandleStage(subject.inMemory));
  return async (body) => {
    const scratch = mkdtempSync(join(tmpdir(), "capconf-"));
    try {
      return await body(diskHandleStage(subject.onDisk, new Disk(scratch)));
    } finally {
      removeScratch(scratch);
    }
  };
}

/** The contract table and a generator; for a handle on disk, the races too. */
export function handleContract(subject: Subject, options: ContractOptions = {}): ContractCheck[] {
  const { policies = SYMLINK_POLICIES, seed = 1, stressSeconds = 0 } = options;
  const [venue, onDisk] = [venueOf(subject), "onDisk" in subject];
  const operations = [...BUILTINS, ...HANDLE_REQUESTS];
  return policies.flatMap((policy) => [
    ...(onDisk ? diskRows : contractRows)(policy).map(({ name, trials }) => ({
      name,
      run: () => venue((stage) => check(stage, trials())),
    })),
    {
      name: idOf(policy, "generated"),
      run: async () => (await search(venue, { policy, operations, runs: GENERATED_TRIALS, seed, stressSeconds }))[0],
    },
    ...(onDisk ? raceRows(policy) : []).map(({ name, race }) => ({
      name,
      run: () => runRace(venue, race, policy, { stressSeconds }),
    })),
  ]);
}
