/** What the runner knows of a case, whatever its surface. Tables build these; the runner only schedules them. */
import type { HandleProcess } from "../adapter/handle.ts";
import type { Backend, SymlinkPolicy } from "../adapter/names.ts";
import type { Description } from "../adapter/steps.ts";
import type { AclTarget, AclTool, Target } from "../adapter/target/index.ts";
import type { Embedding } from "./drivers/embedding/connection.ts";
import type { ServerConfig } from "./drivers/mcp/config.ts";

export type Surface = "embedding" | "cli" | "acl";

/** One way in which what happened differs from what the clause demands. */
export interface Finding {
  /** What was looked at, such as `outcome`, `calls` or `stdout`. The same fault always gives the same check. */
  check: string;
  expected: string;
  actual: string;
  /** How it fails, for a baseline, where `actual` varies from run to run. Default: `actual`. */
  signature?: string;
  /** The clause that it breaks, where that need not be one that its case cites. */
  clause?: string;
  /** It is a fault only if the language works as a model predicts. */
  predicted?: boolean;
}

/** What a reader needs to see the fault. */
export interface Evidence {
  script?: string;
  grants?: string;
  command?: string;
  /** Host calls, system calls or requests, in order. */
  trace?: string[];
  stderr?: string;
  /** Anything else, by title: a folder tree, an ACL file, earlier runs. */
  notes?: Record<string, string>;
  /** A shrunk generated failure as a table that `--cases` replays without the generator. */
  replay?: TableFile;
}

/** A table as plain data. `kind` says which sort of row it holds. */
export interface TableFile {
  kind: string;
  requirement: string;
  rows: unknown[];
}

export type Verdict = (
  | { status: "pass" }
  | { status: "skipped"; reason: string }
  | { status: "fail" | "blocked"; findings: Finding[]; evidence: Evidence; died?: Death; reason?: string }
) & {
  /** Unsafe behaviour where the specification is silent. Never changes a status or the gate. */
  advisories?: string[];
};

export type Failure = Extract<Verdict, { findings: unknown }>;

/** The end of the process that held the engine. */
export interface Death {
  how: "exit" | "timeout";
  code?: number | null;
  signal?: string | null;
  stderr: string;
  /** The last note that the case passed to `heartbeat`. */
  note?: string;
}

/** What the preflights learned about a target. Plain data: it crosses to the runner. */
export interface TargetFacts {
  embedding?: Description;
  /** The target is only a directory handle, with these policies. */
  handle?: SymlinkPolicy[];
  cli?: { release: "n-1" | "n"; phase: number; backends: Backend[]; otherRelease?: boolean };
  acl?: { name: string; startMs: number; listed: string[]; profile?: AclTarget["profile"]; extraTools: AclTool[] };
}

/** A loaded target, in the process that runs cases. */
export interface LoadedTarget {
  /** Its `core`, `documents` and `cases` are relative to `folder`. */
  definition: Target;
  folder: string;
  /** Where the user ran the command. The process itself has moved to a scratch folder. */
  callerFolder: string;
  /** The user's environment, less `TSUMUGI_*` and `CPERSONA_*`. */
  callerEnv: Record<string, string>;
  facts: TargetFacts;
  /** The connection to the engine, started again if it has died. */
  embedding(): Promise<Embedding>;
  /** The same for a target that is only a directory handle. */
  handle?(): Promise<HandleProcess>;
}

export interface CaseContext {
  target: LoadedTarget;
  /** The second engine of `--against`. */
  against?: LoadedTarget;
  /** The backend to run on. For a case that is not per backend, the first of those selected. */
  backend: Backend;
  seed: number;
  /** Extra seconds that this generator or race may take; 0 by default. */
  stressSeconds: number;
  timeoutMs: number;
  /** A new empty folder, removed when the case ends. */
  scratch(): string;
  /** Restarts the watchdog. A long case calls it between trials; the note is shown if the engine then dies. */
  heartbeat(note?: string): void;
  /** The cases of this group that were selected to run here. */
  casesInGroup?(): Case[];
  /** One value for all the cases of this group, made on first use and disposed of when the group ends. */
  shared<T>(
    key: string,
    create: (scratch: () => string) => Promise<T>,
    dispose?: (value: T) => Promise<void>,
  ): Promise<T>;
}

export interface Case {
  /** `REQUIREMENT/name`: stable and shell-safe. One ID may exist on several surfaces. */
  id: string;
  surface: Surface;
  /** IDs from `suites/clauses`. The case serves their requirements, and its phase is the latest of theirs. */
  clauses: string[];
  /** A later phase than its clauses have, for a case that needs more of the engine. */
  phase?: number;
  /** Runs once on each backend, once comparing both, or once whatever the backends. */
  backends: "each" | "both" | "none";
  /** The accepted case, on this surface and backend, without whose pass this one shows nothing. */
  twin?: string;
  /** Cases of one group run one after another in one process, and may use `shared`. */
  group?: string;
  /** The MCP server that it is about, for a group that serves several cases with one. */
  server?: ServerConfig;
  /** A generator or race: it takes a share of `--stress`, and may miss a fault that it found before. */
  sampled?: boolean;
  /** Runs even if the Tsumugi target lacks its surface, because it reads only the target's files. */
  anySurface?: boolean;
  /** For a case that a directory handle can run with no engine: the policies that it must offer. */
  handlePolicies?(): SymlinkPolicy[];
  /** False leaves the case out of the run: another release or OS, or no second engine. */
  applies?(facts: TargetFacts, against?: TargetFacts): boolean;
  /** The case as an MCP server with a profile of its own is shown it, or why it is not applicable to that server. */
  forServer?(acl: AclTarget): Pick<Case, "inputs" | "table"> | string;
  /** For a case that ends or spoils the engine's process on purpose. That process is not used again. */
  isolation?: { timeoutMs?: number; judgeDeath(death: Death): Verdict };
  /** A verdict in place of the failure, for a way of ending the engine's process that the specification allows. */
  excuseDeath?(death: Death): Verdict | undefined;
  /** The inputs, for `explain`, and for a failure in which the engine died before the case could report. */
  inputs?(): Evidence;
  /** The case as plain data, for `export`. */
  table?(): TableFile;
  run(context: CaseContext): Promise<Verdict>;
}
