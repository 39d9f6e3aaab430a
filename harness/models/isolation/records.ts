/** The ways of giving an owner data: each tool's set-up, and the profile's `records`. */
import type { AclRecord, AclTool } from "../../../adapter/target/acl.ts";
import { isUnscoped, scopeArgumentsOf } from "../../catalog/tools.ts";
import { idKindsOf, type Role } from "./ledger.ts";

export type Step = AclRecord["setup"][number];

export interface Stock extends AclRecord {
  /** The owners that get it. With none, it is only for the caller to write. */
  holders: Role[];
  /** No call names it by its ID. */
  unlisted?: boolean;
  /** The caller's changes of one argument write its like, so it is not written again. */
  late?: boolean;
}

export function holds(template: unknown, placeholder: string): boolean {
  return JSON.stringify(template ?? null).includes(placeholder);
}

/** The last of those that are alike stays, in its own place. */
export function distinct<T>(items: T[], by: (item: T) => unknown = (item) => item): T[] {
  const last = new Map(items.map((item, index) => [JSON.stringify(by(item)), index]));
  return [...last.values()].sort((one, other) => one - other).map((index) => items[index] as T);
}

/** A set-up that acts on the whole server, such as a pause, is no record. */
export function setupsOf(tools: AclTool[]): AclRecord[] {
  const scoped = tools.filter((tool) => !isUnscoped(tool) && scopeArgumentsOf(tool).length > 0 && !tool.undo);
  return distinct(
    scoped.flatMap(({ setup, input }) =>
      setup ? [{ setup, input: holds(setup, "{input}") ? input : undefined }] : [],
    ),
  );
}

/** The record, and the steps of other set-ups that hang a text on a record of its kind. */
export function withDependants(kind: AclRecord, records: AclRecord[]): AclRecord {
  const [made] = [...idKindsOf(kind)].filter(() => kind.setup.length === 1);
  const steps = records.flatMap(({ setup }) =>
    setup.filter((step, index) => {
      if (!made || idKindsOf({ setup: setup.slice(0, index) }).get(made[0]) !== made[1]) return false;
      return holds(step, `{${made[0]}}`) && (holds(step, "{canary}") || holds(step, "{word}"));
    }),
  );
  return { setup: [...kind.setup, ...steps.slice(0, 1)] };
}

/** The shortest way of making each kind of record that holds text, cut after the step that makes it. */
export function kindsOf(records: AclRecord[]): AclRecord[] {
  const ways = records.flatMap(({ setup }) =>
    setup.flatMap((step, index) => (holds(step, "{canary}") ? [{ setup: setup.slice(0, index + 1) }] : [])),
  );
  const longestFirst = ways.sort((one, other) => JSON.stringify(other).length - JSON.stringify(one).length);
  return distinct(longestFirst, ({ setup }) => setup.at(-1)?.tool);
}
