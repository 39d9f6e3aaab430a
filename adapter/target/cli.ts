import * as z from "zod";
import { BACKENDS, LAST_PHASE } from "../names.ts";
import { LazyCommand, Variables } from "./command.ts";

/** A `tsumugi` command. */
export const CliTarget = z.strictObject({
  command: LazyCommand,
  env: Variables.optional(),
  release: z.enum(["n-1", "n"]).optional().describe("Which release of CAP 14.4 this is. Default: n."),
  otherRelease: LazyCommand.optional().describe("The same engine built as the other release, to check both defaults."),
  phase: z
    .int()
    .min(0)
    .max(LAST_PHASE)
    .optional()
    .describe("The last phase that it claims. Default: the adapter's, or all."),
  backends: z.array(z.enum(BACKENDS)).min(1).optional().describe("Default: each that runs."),
});

export type CliTarget = z.infer<typeof CliTarget>;
