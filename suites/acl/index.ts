import type { Case, TargetFacts } from "../case.ts";
import argumentCases from "./cases/arguments.ts";
import asserted from "./cases/asserted.ts";
import classification, { unknownToolCases } from "./cases/classification.ts";
import decisions from "./cases/decisions.ts";
import denials from "./cases/denials.ts";
import files from "./cases/files.ts";
import generated from "./cases/generated.ts";
import legacy from "./cases/legacy.ts";
import matrix, { matrixCases } from "./cases/matrix.ts";
import startup from "./cases/startup.ts";
import stdio from "./cases/stdio.ts";
import tokens from "./cases/tokens.ts";
import wiring from "./cases/wiring.ts";
import { TOOLS, toolTable } from "./tools.ts";

export default [
  tokens,
  wiring,
  classification,
  matrix,
  argumentCases,
  legacy,
  stdio,
  decisions,
  generated,
  startup,
  asserted,
  denials,
  files,
].flat() as Case[];

/** The matrix for the tools that a target adds, and a skipped case for each that nobody has described. */
export function casesFor({ acl }: TargetFacts): Case[] {
  if (!acl) return [];
  const added = toolTable(acl.extraTools).slice(TOOLS.length);
  return [...matrixCases("added-tools", added), ...unknownToolCases(acl)];
}
