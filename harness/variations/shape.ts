/** What can be told of a row without running it: enough to say which changes leave its verdict alone. */
import type { Resource } from "../../adapter/names.ts";
import type { Expectation, Run, Trial } from "../rows/schema.ts";

/** A script row, or a boundary trial. */
export interface Variable extends Omit<Trial, "expect"> {
  expect?: Expectation | Expectation[];
  resource?: Resource;
  baseline?: Partial<Run>;
  boundsReads?: boolean;
  within?: Expectation;
  short?: Expectation;
  zero?: Expectation;
}

export const AT_LINK: Resource[] = ["SingleSourceBytes", "SourceCount", "SourceBytes", "ImportCount", "ImportBytes"];

export interface Shape {
  row: Variable;
  /** Its script, and its baseline's. */
  scripts: string[];
  expectations: Expectation[];
  /** The resources that it limits, or whose use it expects. */
  metered: Resource[];
  orders: string[];
  imports: boolean;
}

export function hasImport(script: string): boolean {
  return /^\s*import\b/m.test(script);
}

/** Without its own grants and injected replies, a script with a `while` might never end. */
export function endsAnyway(script: string): boolean {
  return !/\bwhile\b/.test(script);
}

export function shapeOf(row: Variable): Shape {
  const { script, baseline, expect = [], within, short, zero, limits, linkLimits, resource, inject = [] } = row;
  const expectations = [...[expect].flat(), within, short, zero].filter((each) => each !== undefined);
  const amounts = [limits, linkLimits, baseline?.limits, ...expectations.map(({ usage }) => usage)];
  const stops = expectations.flatMap(({ outcome = [] }) => [outcome].flat());
  const metered = [
    ...(resource ? [resource] : []),
    ...amounts.flatMap((each) => Object.keys(each ?? {})),
    ...stops.flatMap(({ kind, code }) => (kind === "BudgetExceeded" && code ? code : [])),
  ] as Resource[];
  const scripts = baseline?.script === undefined ? [script] : [script, baseline.script];
  const orders = inject.flatMap(({ orders = [] }) => orders.map(({ order }) => order));
  return { row, scripts, expectations, metered, orders, imports: scripts.some(hasImport) };
}

export function meters({ metered }: Shape, resources: Resource[]): boolean {
  return metered.some((resource) => resources.includes(resource));
}

/** The other orders reach into the engine or its process, or name objects that a change may replace. */
const PLAIN_ORDERS = ["cancel", "setClock", "checkControl", "chargeExternal", "reserve", "panic"];

/** False for a row that chooses a mode itself, runs no script, or depends on what a second run would disturb. */
export function isVariable({ row, expectations, orders }: Shape): boolean {
  const { audit, admission, register = [], grant, inject = [], before = [] } = row;
  const outcomes = expectations.flatMap(({ outcome = [] }) => [outcome].flat());
  return !(
    audit ||
    admission ||
    grant?.cooperative ||
    register.some(({ cooperative, mayBlock }) => cooperative || mayBlock) ||
    Object.values(grant?.mounts ?? {}).some(({ osPath }) => osPath !== undefined) ||
    outcomes.some(({ kind }) => kind === "Refused" || kind === "CompileError") ||
    orders.some((order) => !PLAIN_ORDERS.includes(order)) ||
    before.some((earlier) => earlier.inject?.some((injection) => injection.orders?.some(isTicking))) ||
    inject.some(
      ({ reply, target, orders }) => reply?.status === "pending" || target?.includes("#") || orders?.some(isTicking),
    )
  );
}

/** A clock that moves at each reading counts the engine's checks, and a change adds some. */
function isTicking(order: { order: string; stepNanos?: string }): boolean {
  return Number(order.stepNanos ?? 0) > 0;
}
