/**
 * Between the runner and a worker. Requests and their replies go over Node's IPC channel. What happens during one goes
 * into a journal file, written synchronously: the runner need not wake for each case, and after a death the file still
 * says exactly how far the worker came.
 */
import { join } from "node:path";
import type { Death, Evidence, Surface, TableFile, Verdict } from "../../harness/case.ts";
import type { PlacedBuildStep } from "../input/target.ts";
import type { Settings } from "../options.ts";
import type { Selectable } from "../plan/selectors.ts";
import type { Facts, Plan, RunBackend } from "../plan/types.ts";

export interface Job {
  id: string;
  surface: Surface;
  backend: RunBackend;
  /** This case ended the last worker. It is judged, and not run again. */
  death?: Death;
}

/** What makes a case cost a wait or a restart. */
export type Trouble = Death["how"] | "start";

export interface Outcome {
  verdict: Verdict;
  trouble?: Trouble;
}

export type Detail = "inputs" | "table";

export interface CaseInfo extends Selectable {
  surface: Surface;
  backends: "each" | "both" | "none";
  twin?: string;
  sampled?: boolean;
  inputs?: Evidence;
  table?: TableFile;
}

export interface Requests {
  /**
   * Loads the target and the suites, unless there are steps to build first: then it only gives those. A `lazy` worker
   * cannot plan, and loads a suite when a job needs it.
   */
  load(params: { settings: Settings; folder: string; built: boolean; lazy?: boolean }): Promise<PlacedBuildStep[]>;
  /** Runs the preflights. */
  plan(params: null): Promise<Plan>;
  /** Takes over what another worker's preflights found. */
  adopt(facts: Facts): Promise<void>;
  /** Journals an outcome for each job in turn, but stops after trouble. `mustRestart`: it must get no more jobs. */
  run(params: { jobs: Job[]; stressSeconds: number }): Promise<{ mustRestart: boolean }>;
  /** Lists the selected cases without starting anything. A target is optional, and only adds its own tables. */
  inspect(params: { settings: Settings; details: Detail[] }): Promise<CaseInfo[]>;
}

export type Reply = { value: unknown } | { error: string };

/** One line of JSON each. An empty line is a plain pass. */
export type JournalEntry =
  | Outcome
  /** How long the worker may be silent from now on. */
  | { limitMs: number }
  /** A process, which the runner ends if the worker cannot. */
  | { pid: number; live: boolean }
  | { trace: string };

/** `heartbeat` holds one line, which each heartbeat overwrites: a count, and the note as JSON. */
export type WorkerFile = "journal" | "heartbeat" | "stdin" | "stdout" | "stderr";

export function workerFile(folder: string, name: WorkerFile): string {
  return join(folder, name);
}
