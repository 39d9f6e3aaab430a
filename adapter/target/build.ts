import * as z from "zod";
import { Command, Variables } from "./command.ts";

export const BuildStep = z.strictObject({
  command: Command,
  cwd: z.string().optional().describe("Where it runs. Default: the folder of the target's file."),
  env: Variables.optional(),
});

export const Build = z
  .union([Command, z.array(BuildStep).min(1)])
  .describe("A command, or a list of steps, to run once before each run. If one fails, the run exits 2.");

export type BuildStep = z.infer<typeof BuildStep>;
