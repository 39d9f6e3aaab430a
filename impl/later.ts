/** The reference as a target that follows revision 2026-11-21, which has no release N-1. */
import { LATER_SPEC } from "../adapter/names.ts";
import type { Target } from "../adapter/target/index.ts";
import { bundledCommand } from "./bundle.ts";
import reference from "./index.ts";

export default {
  ...reference,
  spec: LATER_SPEC,
  embedding: "./adapter/later",
  cli: { phase: 7, command: bundledCommand(new URL("./cli/later.ts", import.meta.url)) },
} satisfies Target as Target;
