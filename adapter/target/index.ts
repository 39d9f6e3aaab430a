/** What `--engine` names: up to three surfaces of one product. Paths are relative to the target's own file. */

import * as z from "zod";
import { SPECS, SYMLINK_POLICIES } from "../names.ts";
import type { EmbeddingAdapter } from "../steps.ts";
import { AclTarget } from "./acl.ts";
import { Build } from "./build.ts";
import { CliTarget } from "./cli.ts";
import { LazyCommand, Variables } from "./command.ts";

export { AclTarget, AclTool } from "./acl.ts";
export { CliTarget } from "./cli.ts";
export { Command, LazyCommand } from "./command.ts";

/** A command that speaks the wire protocol. */
export const WireTarget = z.strictObject({
  command: LazyCommand,
  cwd: z.string().optional().describe("Where it starts. Default: the folder in which capconf was run."),
  env: Variables.optional(),
});

const HandleTarget = WireTarget.extend({
  policies: z.array(z.enum(SYMLINK_POLICIES)).min(1).optional().describe("Those that it offers. Default: all three."),
}).describe("A command that is only a directory handle. It takes the place of every other surface.");

export function isAdapter(value: unknown): value is EmbeddingAdapter {
  return typeof (value as Partial<EmbeddingAdapter> | null | undefined)?.describe === "function";
}

export const Target = z.strictObject({
  name: z.string().optional(),
  spec: z
    .enum(SPECS)
    .optional()
    .describe("The revision of Tsumugi's specifications that it follows. Default: 2026-08-31."),
  build: Build.optional(),
  embedding: z
    .union([
      z.custom<EmbeddingAdapter>(isAdapter),
      z.string().describe("A module that exports an adapter."),
      WireTarget,
    ])
    .optional(),
  handle: HandleTarget.optional(),
  cli: CliTarget.optional(),
  acl: AclTarget.optional(),
  stableVm: z
    .boolean()
    .optional()
    .describe("The VM is no longer experimental, so it needs neither the opt-in nor the warning. Default: false."),
  core: z
    .strictObject({
      sources: z.array(z.string()).min(1).describe("Globs of the source files that make up the engine's core."),
      allow: z.array(z.string()).optional().describe("Globs of the files among them that may reach the OS."),
    })
    .optional(),
  documents: z.array(z.string()).optional().describe("Globs of the release documents."),
  cases: z.array(z.string()).optional().describe("Files that hold case tables of your own."),
  baseline: z.string().min(1).optional().describe("The baseline for a run that has no --baseline."),
});

export type WireTarget = z.infer<typeof WireTarget>;
export type Target = z.infer<typeof Target>;
