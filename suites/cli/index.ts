import type { Case } from "../case.ts";
import systemCalls from "./ambient/system-calls.ts";
import { commandCases } from "./cases.ts";
import boundedReads from "./tables/bounded-reads.ts";
import files from "./tables/files.ts";
import imports from "./tables/imports.ts";
import legacy from "./tables/legacy.ts";
import legacyFiles from "./tables/legacy-files.ts";
import limits from "./tables/limits.ts";
import releases from "./tables/releases.ts";
import safe from "./tables/safe.ts";
import sources from "./tables/sources.ts";
import streams from "./tables/streams.ts";
import usage from "./tables/usage.ts";

const sourceScan = commandCases("CAP-AT-27", [
  {
    name: "source-scan",
    clause: "core-has-no-ambient-access",
    backends: "none",
    anySurface: true,
    run: async ({ target }) => (await import("./ambient/scan.ts")).scanCore(target),
  },
]);

const tables: Case[][] = [
  usage,
  sources,
  safe,
  imports,
  legacy,
  legacyFiles,
  releases,
  files,
  limits,
  boundedReads,
  streams,
  systemCalls,
];

export default [...tables.flat(), ...sourceScan];
