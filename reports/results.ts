/** The results format. Every writer reads only this. */
import * as z from "zod";

export const CaseStatus = z.enum(["pass", "fail", "blocked", "known", "skipped"]);
export const RequirementStatus = z.enum(["pass", "fail", "partial", "unverified"]);

export const Harm = z.enum(["escape", "crash", "wrong result", "interface"]);

export const Finding = z.object({
  check: z.string(),
  expected: z.string(),
  actual: z.string(),
  signature: z.string().optional(),
  clause: z.string().optional().describe("The clause that it breaks. Default: one that its case cites."),
});

export const Evidence = z.object({
  script: z.string().optional(),
  grants: z.string().optional(),
  command: z.string().optional(),
  trace: z.array(z.string()).optional(),
  stderr: z.string().optional(),
  notes: z.record(z.string(), z.string()).optional(),
  replay: z.object({ kind: z.string(), requirement: z.string(), rows: z.array(z.unknown()) }).optional(),
});

const Surface = z.enum(["embedding", "cli", "acl"]);
const RunBackend = z.enum(["tree", "vm", "both", "none"]);

export const CaseProblem = z.enum([
  "fails",
  "blocked",
  "new failure",
  "fails differently",
  "new skip",
  "now passes",
  "required but known",
  "required but skipped",
]);

export const CaseResult = z.object({
  id: z.string(),
  surface: Surface,
  backend: RunBackend.describe("`both` compares the two; `none` depends on neither."),
  requirements: z.array(z.string()),
  clauses: z.array(z.string()),
  phase: z.int(),
  status: CaseStatus,
  sampled: z.boolean().optional().describe("A generator or race, which may miss a fault that it found before."),
  reason: z.string().optional().describe("Why it was skipped or blocked, or the baseline's reason if it is known."),
  findings: z.array(Finding).optional(),
  evidence: Evidence.optional(),
  rerun: z.string().optional().describe("The command that runs this case alone."),
  advisories: z.array(z.string()).optional(),
  signature: z.string().optional().describe("How it fails, without paths, ports, seeds or times."),
  problem: CaseProblem.optional().describe("Why this case fails the gate."),
  knownAs: z.enum(["fail", "blocked"]).optional().describe("The status of a known case without its baseline."),
  missedKnownFault: z.boolean().optional().describe("It passed, but the baseline says that it sometimes fails."),
});

export const ClauseResult = z.object({
  id: z.string(),
  section: z.string(),
  links: z
    .array(z.object({ section: z.string(), url: z.string() }))
    .optional()
    .describe("To each section upstream."),
  text: z.string(),
  requirements: z.array(z.string()),
  phase: z.int(),
  excluded: z.string().optional().describe("Why it has no case."),
  excludedAs: z
    .enum(["unobservable", "host's duty", "unchecked", "not applicable"])
    .optional()
    .describe("Default: unobservable."),
  introducedIn: z.string().optional().describe("The first revision of the specification that has it."),
  removedIn: z.string().optional().describe("The first revision that no longer does."),
  harm: z.string().optional().describe("What a breach can do."),
  cases: z.int().describe("How many cases cite it, selected or not."),
  unseen: z.boolean().optional().describe("All its cases are left out: they need another backend or OS."),
});

export const RequirementResult = z.object({
  id: z.string(),
  title: z.string(),
  phases: z.array(z.int()).describe("Empty for an ACL requirement."),
  applies: z
    .boolean()
    .optional()
    .describe("False for ACL requirements on a Tsumugi engine, the reverse, and what a profile rules out."),
  status: RequirementStatus,
  onlyBlocked: z.boolean().optional().describe("It fails, but no case of its own shows a breach."),
  backends: z.partialRecord(z.enum(["tree", "vm"]), RequirementStatus),
  counts: z.record(CaseStatus, z.int()),
  planned: z.int().describe("How many of its cases apply to this target, selected or not."),
  mayHaveMore: z.boolean().optional().describe("The run loaded only some suites, and `planned` counts only theirs."),
});

export const Scope = z
  .object({
    selection: z.object({
      only: z.array(z.string()),
      require: z.array(z.string()),
      surfaces: z.array(Surface),
      backends: z.array(z.enum(["tree", "vm"])),
      tables: z.array(z.string()),
      skip: z.array(z.string()).optional(),
      failed: z.boolean().optional().describe("`only` holds the cases that --failed found."),
    }),
    offers: z.partialRecord(Surface, z.array(RunBackend)).describe("Empty: it lacks the surface. Absent: not asked."),
    whole: z.boolean().describe("Whether every suite that bears on the selected requirements was loaded."),
    wholeFor: z.array(z.string()).optional().describe("If not, the requirements whose cases were all loaded."),
    citations: z.record(z.string(), z.int()).describe("How many cases cite each clause."),
    planned: z.record(z.string(), z.object({ all: z.int(), tree: z.int(), vm: z.int() })),
    unmet: z.array(z.string()).describe("Why --require cannot hold, however the cases end."),
    unseen: z.array(z.string()).optional().describe("The clauses whose cases all need another backend or OS."),
    notApplicable: z
      .record(z.string(), z.string())
      .optional()
      .describe("The clauses that an MCP server's profile rules out, and why."),
    elsewhere: z.array(z.string()).optional().describe("The IDs of the cases that need another OS, or --against."),
  })
  .describe("What the gate must know of the cases that did not run.");

const Shard = z
  .object({
    index: z.int().positive(),
    count: z.int().positive().max(9999),
    total: z.int().describe("How many cases all the shards have."),
    plan: z.string().describe("A hash of those cases."),
    baseline: z.string().optional().describe("A hash of the baseline."),
    baselineProblems: z.array(z.string()),
    scope: Scope,
  })
  .describe("What `merge` needs.");

const CauseResult = z.object({
  harm: Harm.describe("What was observed. `escape` includes a leak, and `crash` any unbounded use of the host."),
  summary: z.string(),
  known: z.boolean().optional().describe("The baseline excuses its cases."),
  clauses: z.array(z.string()),
  requirements: z.array(z.string()),
  cases: z.array(z.int()).describe("The indexes in `cases` of those that show it, smallest first."),
  blocked: z.array(z.int()).describe("The indexes of those that it blocks."),
});

const BaselineUpdate = z
  .object({
    file: z.string().describe("Its name, without the folder."),
    added: z.array(z.string()),
    changed: z.array(z.string()),
    removed: z.array(z.string()),
  })
  .describe("What --update-baseline did, in one line for each entry.");

export const Results = z.object({
  schemaVersion: z.literal(1),
  seed: z.int(),
  target: z.object({
    name: z.string(),
    surfaces: z.array(z.string()),
    backends: z.array(z.string()),
    spec: z.string().optional().describe("The revision of Tsumugi's specifications. Absent for an MCP server alone."),
    release: z.enum(["n-1", "n"]).optional().describe("Of its command."),
    phase: z.int().optional().describe("The last phase that it claims, if not all."),
  }),
  platform: z.string(),
  kit: z.string().optional().describe("The version of capconf that ran the cases."),
  startedAt: z.iso.datetime().optional(),
  selection: Scope.shape.selection.optional(),
  complete: z.boolean().describe("False if the run was interrupted or stopped by --bail."),
  durationMs: z.number(),
  gate: z.object({ holds: z.boolean(), problems: z.array(z.string()).describe("Each reason why it does not.") }),
  shard: Shard.optional(),
  baselineUpdate: BaselineUpdate.optional(),
  causes: z.array(CauseResult).optional().describe("Each cause of the failures once, worst first."),
  phases: z
    .array(z.object({ phase: z.int().optional().describe("Absent for the ACL."), met: z.int(), of: z.int() }))
    .optional()
    .describe("How many requirements pass all their cases of each phase."),
  requirements: z.array(RequirementResult),
  threats: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      requirements: z.array(z.string()),
      status: RequirementStatus,
      counts: z.record(CaseStatus, z.int()).optional().describe("A case of two of its requirements counts once."),
    }),
  ),
  clauses: z.array(ClauseResult),
  cases: z.array(CaseResult),
});

export type CaseStatus = z.infer<typeof CaseStatus>;
export type RequirementStatus = z.infer<typeof RequirementStatus>;
export type Harm = z.infer<typeof Harm>;
export type Finding = z.infer<typeof Finding>;
export type Evidence = z.infer<typeof Evidence>;
export type CaseResult = z.infer<typeof CaseResult>;
export type ClauseResult = z.infer<typeof ClauseResult>;
export type RequirementResult = z.infer<typeof RequirementResult>;
export type Results = z.infer<typeof Results>;
export type CaseProblem = z.infer<typeof CaseProblem>;
export type BaselineUpdate = z.infer<typeof BaselineUpdate>;
export type Scope = z.infer<typeof Scope>;
