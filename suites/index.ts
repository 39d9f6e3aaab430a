import type { Case, TargetFacts } from "./case.ts";

export interface Suite {
  default: Case[];
  /** More cases, which depend on what the preflights found. */
  casesFor?(facts: TargetFacts): Case[];
}

export interface SuiteEntry {
  /** The requirements that its case IDs begin with. */
  holds: string[];
  load(): Promise<Suite>;
}

/** `holds` is written as in `CAP 03 04, TM 15`. */
function suite(holds: string, load: SuiteEntry["load"]): SuiteEntry {
  const ids = holds.split(", ").flatMap((part) => {
    const [specification, ...numbers] = part.split(" ");
    return numbers.map((number) => `${specification}-AT-${number}`);
  });
  return { holds: ids, load };
}

/** The built-in suites. Each loads on demand, so that a few named cases do not pay for the rest. */
export const SUITES: SuiteEntry[] = [
  suite("TM 17", () => import("./capabilities/backends.ts")),
  suite("CAP 01", () => import("./capabilities/empty-set.ts")),
  suite("CAP 02", () => import("./capabilities/separation.ts")),
  suite("CAP 03 04", () => import("./capabilities/frozen-sets.ts")),
  suite("CAP 05", () => import("./capabilities/environment.ts")),
  suite("CAP 06", () => import("./capabilities/clock.ts")),
  suite("CAP 09", () => import("./capabilities/replies.ts")),
  suite("CAP 10", () => import("./capabilities/paths.ts")),
  suite("CAP 12", () => import("./capabilities/oracles.ts")),
  suite("CAP 13", () => import("./capabilities/file-matrix.ts")),
  suite("CAP 14", () => import("./capabilities/secure-resolution.ts")),
  suite("CAP 16", () => import("./capabilities/imports.ts")),
  suite("CAP 18", () => import("./capabilities/exit.ts")),
  suite("CAP 19", () => import("./capabilities/host-functions.ts")),
  suite("CAP 20", () => import("./capabilities/catalog.ts")),
  suite("CAP 21, TM 15", () => import("./capabilities/callbacks.ts")),
  suite("TM 15", () => import("./capabilities/robustness.ts")),
  suite("CAP 22", () => import("./capabilities/redaction.ts")),
  suite("CAP 26", () => import("./capabilities/old-variables.ts")),
  suite("CAP 28", () => import("./capabilities/set-id.ts")),
  suite("CAP 29", () => import("./capabilities/mounts.ts")),
  suite("TM 07", () => import("./capabilities/depth.ts")),
  suite("TM 09 23", () => import("./capabilities/secrets.ts")),
  suite("TM 12", () => import("./capabilities/hashes.ts")),
  suite("TM 12", () => import("./capabilities/documents.ts")),
  suite("TM 20", () => import("./capabilities/contexts.ts")),
  suite("CAP 01 02 06 19 20, TM 09", () => import("./capabilities/surveys.ts")),
  suite("CAP 11 13, TM 03", () => import("./containment/index.ts")),
  suite("CAP 07 08 15 17 19 21, TM 05 06 13 18 19", () => import("./budgets/index.ts")),
  suite("CAP 04 09 21, TM 05 06 07 08 14 16 19 20", () => import("./control/index.ts")),
  suite("CAP 22 24 30, TM 10 11 16", () => import("./audit/index.ts")),
  suite("TM 17 22", () => import("./differential/index.ts")),
  suite("CAP 01 07 08 09 10 12 13 15 16 17 18 23 24 25 26 27 29, TM 05 06 09 15 17", () => import("./cli/index.ts")),
  suite("ACL 01 02 03 04 05 06 07 08 09 10 11 12 13 14 15 16", () => import("./acl/index.ts")),
];
