import acl from "./acl.ts";
import audit from "./audit.ts";
import budgets from "./budgets.ts";
import capabilities from "./capabilities.ts";
import type { Clause } from "./clause.ts";
import cli from "./cli.ts";
import containment from "./containment.ts";
import control from "./control.ts";
import differential from "./differential.ts";

export type { Clause } from "./clause.ts";

export const CLAUSES: Clause[] = [capabilities, containment, cli, budgets, control, audit, differential, acl].flat();
