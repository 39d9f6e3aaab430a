/** The reference as a target: `--engine ./impl`. Each command is bundled when a case first needs it. */
import type { Target } from "../adapter/target/index.ts";
import acl from "./acl/target.ts";
import { bundledCommand } from "./bundle.ts";

export default {
  name: "capconf reference",
  embedding: "./adapter",
  cli: {
    phase: 7,
    command: bundledCommand(new URL("./cli/index.ts", import.meta.url)),
    otherRelease: bundledCommand(new URL("./cli/previous-release.ts", import.meta.url)),
  },
  acl,
  core: {
    sources: ["**/*.{ts,js}", "!acl/**"],
    allow: ["{adapter,cli,os,wire}/**", "{bundle,system}.{ts,js}"],
  },
  documents: ["SECURITY.md"],
} satisfies Target as Target;
