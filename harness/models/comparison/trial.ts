/** One program to compare, as plain data: a row of the built-in tables, of a user's, or the replay of a difference. */
import * as z from "zod";
import type { Death, Evidence, Finding } from "../../case.ts";
import { Header } from "../../header.ts";
import type { OwnScript } from "./own-script.ts";
import type { View } from "./view.ts";

/** What is compared, each with the phase that brings it. */
export const MODES = { language: 1, effects: 2, fuel: 3, slices: 4, audit: 6 } as const;
export type Mode = keyof typeof MODES;

export const Comparison = z.strictObject({
  script: z.string(),
  surface: z.enum(["embedding", "cli"]).default("embedding"),
  mode: z.enum(Object.keys(MODES) as Mode[]).default("effects"),
  against: z.boolean().optional().describe("Compare with the engine of `--against`, not tree with VM."),
  rejected: z
    .boolean()
    .optional()
    .describe("The script must not compile or link, and the errors are compared. Otherwise such a row is blocked."),
});

export const ComparisonRow = Comparison.extend(Header.shape);

export type Comparison = z.infer<typeof Comparison> & { own?: OwnScript };
export type ComparisonRow = z.infer<typeof ComparisonRow>;

/** What one engine or backend made of a program. */
export interface SideResult {
  view: View;
  stdout: string;
  /** Why agreement with it would show nothing: it crashed, or could not be set up. */
  trouble: Finding[];
  /** The error with which it was turned away, if it did not compile, link or start. It may take another run to tell. */
  rejection(): Promise<string | undefined>;
  /** It ran to its end, or one of its runs did. */
  finished: boolean;
  /** It ran out of a budget, which two correct engines do at different points. */
  exhausted?: boolean;
  /** It was stopped for a path that it had not been given. */
  confined?: boolean;
  /** What its most costly run used. */
  fuel?: number;
  died?: Death;
  evidence(): Evidence;
}
