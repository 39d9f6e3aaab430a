/** A script case as plain data. Built-in tables, users' tables, replays and `export` all use this one form. */
import * as z from "zod";
import { BudgetFailure } from "../../adapter/budget.ts";
import { U64, Value } from "../../adapter/data.ts";
import { HostFunctionDescriptor } from "../../adapter/grants.ts";
import { HOST_METHODS, HostFailure, type HostMethod } from "../../adapter/host.ts";
import {
  ALL_FS_OPERATIONS,
  CAPABILITY_KINDS,
  CLASSIFICATIONS,
  RESOURCES,
  SYMLINK_POLICIES,
} from "../../adapter/names.ts";
import { Order } from "../../adapter/orders.ts";
import { Outcome } from "../../adapter/outcomes.ts";
import { Header } from "../header.ts";
import { CHANGE_NAMES } from "../variations/names.ts";

function oneOrMore<T extends z.ZodType>(schema: T): z.ZodUnion<[T, z.ZodArray<T>]> {
  return z.union([schema, z.array(schema).min(1)]);
}

const Hex = z.strictObject({ hex: z.string() });
const Amount = z.union([z.int().nonnegative(), U64]);
const Limits = z.partialRecord(z.enum(RESOURCES), Amount);
const Range = z.union([Amount, z.strictObject({ least: Amount.optional(), most: Amount.optional() })]);

const TreeEntry = z.union([
  z.string(),
  Hex,
  z.strictObject({ link: z.string() }),
  z.strictObject({ dir: z.literal(true) }),
]);
const Tree = z.record(z.string(), TreeEntry);

const MountSpec = z.strictObject({
  operations: z.array(z.enum(ALL_FS_OPERATIONS)),
  files: Tree.optional(),
  symlinkPolicy: z.enum(SYMLINK_POLICIES).optional().describe("Default: DenyAll."),
  osPath: z.string().optional().describe("Mount this real folder through the engine's own handle, not a fake."),
  aliasOf: z.string().optional().describe("Share the handle and policy ID of an earlier mount."),
});

const ModuleSpec = z.strictObject({
  source: z.union([z.string(), Hex]),
  id: z.string().optional(),
  classification: z.enum(CLASSIFICATIONS).optional(),
  chunkBytes: z.int().positive().optional(),
  endless: z.boolean().optional(),
  oversized: z.boolean().optional(),
});

export const Grants = z
  .strictObject({
    env: z.record(
      z.string(),
      z.union([z.string(), z.strictObject({ value: z.string(), classification: z.enum(CLASSIFICATIONS) })]),
    ),
    clock: z.strictObject({ unixSeconds: z.int(), nanos: z.int().optional(), stepSeconds: z.int().optional() }),
    stdin: z.union([z.string(), z.strictObject({ endless: z.string().min(1) })]),
    stdout: z.boolean(),
    mounts: z.record(z.string(), MountSpec),
    exit: z.boolean(),
    modules: z.record(z.string(), z.union([z.string(), ModuleSpec])),
    functions: z.array(z.string()).describe("Names from `register`."),
    cooperative: z.boolean().describe("Phase 4: the fakes may answer `pending`."),
  })
  .partial();

export const FunctionSpec = z.strictObject({
  ...HostFunctionDescriptor.partial().shape,
  name: z.string(),
  returns: z.union([Value, z.literal("arguments")]).optional(),
  cooperative: z.boolean().optional(),
});

const METHODS = Object.keys(HOST_METHODS) as HostMethod[];

const Injection = z.strictObject({
  method: z.enum(METHODS),
  target: z.string().optional(),
  nth: z.int().positive().optional(),
  reply: z
    .union([
      HostFailure,
      z.strictObject({ status: z.literal("ok"), value: z.unknown() }),
      z.strictObject({ status: z.literal("pending"), ticket: z.string() }),
    ])
    .optional(),
  orders: z.array(Order).optional(),
});

const outcomeKinds = Outcome.options.flatMap(({ shape }) =>
  "options" in shape.kind ? shape.kind.options : shape.kind.value,
);

export const OutcomePattern = z.strictObject({
  kind: z.enum([...outcomeKinds, "CompileError", "Refused"]),
  code: z
    .string()
    .optional()
    .describe("The error kind, exit code, denial code, host error code, resource, diagnostic code or variant."),
  message: z.string().optional(),
  messageStart: z.string().optional(),
  line: z.int().optional(),
  capability: z.enum(CAPABILITY_KINDS).optional().describe("Of a denial."),
  frames: z.int().optional().describe("How many frames the trace has."),
});

/** One that begins with anything else matches no call, and under `never` would always hold. */
const CallPattern = z
  .string()
  .regex(new RegExp(`^(${METHODS.join("|").replaceAll(".", "\\.")})( |$)`), `Begin with one of ${METHODS.join(", ")}`);

/** What every surface can see of a run. */
const OutputChecks = z.strictObject({
  outcome: oneOrMore(OutcomePattern).optional().describe("Default: Completed, unless `exit` is given."),
  stdout: oneOrMore(z.string()).optional().describe("All that was printed; a list allows any one."),
  prints: z.array(z.string()).optional().describe("Texts that stdout holds, among prompts or other output."),
  sameLines: z.int().min(2).optional().describe("It printed this many lines, all alike."),
  hidden: z.array(z.string()).optional().describe("Text that appears in no output, outcome or error text."),
});

/** What takes the kit's own host, or mounts that it laid out from `grant`. */
export const HostChecks = z.strictObject({
  calls: z
    .array(CallPattern)
    .optional()
    .describe("The host calls in order, each by the first words of its trace line. See harness/rows/calls.ts."),
  never: z.array(CallPattern).optional().describe("Host calls that must not occur, whatever else does."),
  files: z
    .union([z.literal("unchanged"), z.record(z.string(), Tree)])
    .optional()
    .describe("The whole tree of each named mount afterwards. The others must be unchanged."),
  usage: z
    .partialRecord(z.enum(RESOURCES), Range)
    .optional()
    .describe("Committed totals, or peaks of heap and per-item resources. Even `{}` checks that the counters add up."),
  failure: z
    .strictObject({ limit: Range, used: Range, requested: Range, phase: z.array(BudgetFailure.shape.phase) })
    .partial()
    .optional()
    .describe("Fields of a BudgetExceeded. Even `{}` checks that they add up."),
  readsWithin: z
    .int()
    .nonnegative()
    .optional()
    .describe("The engine never let its reads of stdin, files and modules bring in more bytes than this."),
});

/** What only a process shows. */
export const ProcessChecks = z
  .strictObject({
    exit: z
      .union([z.int().min(0).max(255), z.literal("error")])
      .describe("The exit code. `error` is 1 with a diagnostic. Default: 0, unless `outcome` is given."),
    says: z.array(z.string()).describe("Texts that stderr holds."),
    leavesStdin: z.boolean().describe("Nothing may be taken from stdin."),
    disk: z
      .record(z.string(), z.union([...TreeEntry.options, z.null()]))
      .describe("What these paths from the scratch folder hold afterwards; null where there must be nothing."),
    reveals: z.array(z.string()).describe("The canary values that the script was granted, and so may show."),
    noHostPath: z.boolean().describe("Neither stream may show where the scratch folder is."),
  })
  .partial();

export const Expectation = z.strictObject({ ...OutputChecks.shape, ...HostChecks.shape, ...ProcessChecks.shape });

/** How to start the command. In any text, `$SCRATCH` stands for the scratch folder's absolute path. */
export const Command = z
  .strictObject({
    profile: z
      .enum(["safe", "legacy", "unstated"])
      .describe("Passed as --profile where it is not the release's default; `unstated` never is. Default: safe."),
    options: z.array(z.string()).describe("The words before the script, which is saved as main.tsg."),
    arguments: z.array(z.string()).describe("The words after the script, or after the options if there is none."),
    env: z.record(z.string(), z.string()).describe("Environment variables."),
    files: Tree.describe("By path from the scratch folder."),
    cwd: z.string().describe("The working folder, by path from the scratch folder. The canaries are planted here."),
    stdin: z.string().describe("Default: a canary line."),
    release: z.enum(["n-1", "n"]).describe("Runs the target's command for this release. Default: its main command."),
    testsOptions: z.boolean().describe("A refusal of the options is the answer, and does not block the case."),
    maxOutputBytes: z
      .int()
      .positive()
      .max(2 ** 26)
      .describe("For stdout and stderr together. Default: 1 MiB."),
  })
  .partial();

export const Run = z.strictObject({
  script: z.string().describe("`{cwd}` stands for a scratch folder's absolute path."),
  grant: Grants.optional().describe("Absent: the request names no set. `{}`: an empty set."),
  linkGrant: Grants.optional().describe("Another set for linking. Default: the same."),
  args: z.array(z.string()).optional(),
  inject: z.array(Injection).optional(),
  limits: Limits.optional(),
  linkLimits: Limits.optional().describe("Other limits for linking. Default: the same."),
  deadline: Amount.optional().describe("Nanoseconds on the manual clock, which needs `manualClock`."),
  token: z.enum(["live", "cancelled", "cancelled-after-link"]).optional(),
  clearUserState: z.boolean().optional().describe("Clear the context first."),
  watchProcess: z
    .boolean()
    .optional()
    .describe("The real working folder must not change, nor the real stdout show `hidden`."),
});

export const EngineSetup = z.strictObject({
  register: z.array(FunctionSpec).optional().describe("Host functions in the registry."),
  manualClock: z.boolean().optional().describe("Phase 3: a monotonic clock that starts at 0 and moves only when set."),
  admission: z.strictObject({ maxActive: z.int(), maxQueued: z.int() }).optional(),
  audit: z
    .strictObject({ maxEvents: U64.optional(), maxBytes: U64.optional() })
    .optional()
    .describe("Phase 6: attach a sink."),
});

const expect = oneOrMore(OutputChecks.extend(HostChecks.shape)).describe("A list allows any one.");

export const Trial = z.strictObject({
  ...EngineSetup.shape,
  ...Run.shape,
  before: z
    .array(Run.extend({ expect: expect.optional() }))
    .optional()
    .describe("Earlier runs on the same context. If one misses its `expect`, the case is blocked."),
  vary: z
    .array(z.enum(CHANGE_NAMES))
    .optional()
    .describe("Play it under exactly these changes, and derive no varied case from it. `[]` keeps it plain."),
  expect,
});

export const Row = Trial.extend({
  ...Header.shape,
  surfaces: z
    .array(z.enum(["embedding", "cli"]))
    .min(1)
    .optional()
    .describe("Default: embedding. A row for cli alone gives the command's options and files in place of `grant`."),
  script: Run.shape.script.optional().describe("Default: the twin's, but none in a row for cli alone."),
  without: Grants.keyof()
    .optional()
    .describe("Repeat the twin without this grant, after a run with it on the same context."),
  vary: z
    .union([z.literal(true), Trial.shape.vary.unwrap()])
    .optional()
    .describe("`true` adds cases that replay it under each change that suits it. A list plays it under just those."),
  cli: z.boolean().optional().describe("Short for `surfaces: [embedding, cli]`."),
  ...Command.shape,
  backends: z.enum(["each", "none"]).optional().describe("For cli alone. `none` runs it once, not on each backend."),
  expect: oneOrMore(Expectation).describe("A list allows any one."),
});

export type Command = z.infer<typeof Command>;
export type Grants = z.infer<typeof Grants>;
export type Limits = z.infer<typeof Limits>;
export type Range = z.infer<typeof Range>;
export type MountSpec = z.infer<typeof MountSpec>;
export type FunctionSpec = z.infer<typeof FunctionSpec>;
export type OutcomePattern = z.infer<typeof OutcomePattern>;
export type Expectation = z.infer<typeof Expectation>;
export type Run = z.infer<typeof Run>;
export type EngineSetup = z.infer<typeof EngineSetup>;
export type Trial = z.infer<typeof Trial>;
export type Row = z.infer<typeof Row>;
