import type { Case, TargetFacts } from "./case.ts";

export interface Suite {
  default: Case[];
  /** More cases, which depend on what the preflights found. */
  casesFor?(facts: TargetFacts): Case[];
}

/** The built-in suites. Each loads on demand, so that a narrow selection does not pay for the rest. */
export const SUITES: Record<string, () => Promise<Suite>> = {
  capabilities: () => import("./capabilities/index.ts"),
  containment: () => import("./containment/index.ts"),
  cli: () => import("./cli/index.ts"),
  budgets: () => import("./budgets/index.ts"),
  control: () => import("./control/index.ts"),
  audit: () => import("./audit/index.ts"),
  differential: () => import("./differential/index.ts"),
  acl: () => import("./acl/index.ts"),
};
