/** The IDs of each owner's records. A call names one as `{north:store.id:2}`, so that it replays on another server. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { placeholdersIn } from "../../drivers/mcp/template.ts";
import { NO_SUCH_ID } from "../acl/fixture.ts";
import { keyOf, leavesOf } from "./leaves.ts";
import { OWNERS } from "./owners.ts";
import type { Slot } from "./slots.ts";

export type Role = keyof typeof OWNERS;

export const MADE = "made";

const ID_KEY = /(^|_)(id|uuid)s?$|[a-z]Ids?$/;

export function idOf(role: Role | "mine" | typeof MADE, kind: string, index: number): string {
  return `{${role}:${kind}:${index}}`;
}

/** The kind of ID that each of a row's placeholders, such as `id`, stands for. */
export function idKindsOf({ setup = [] }: Pick<AclTool, "setup">): Map<string, string> {
  return new Map(setup.flatMap(({ tool, id, as = "id" }) => (id ? [[as, `${tool}.${id}`]] : [])));
}

/** The kinds of the records that these arguments of a row name. */
export function kindsNamed(tool: AclTool, args: unknown = tool.arguments): string[] {
  return placeholdersIn(args).flatMap((name) => idKindsOf(tool).get(name) ?? []);
}

export class Ledger {
  readonly #ids = new Map<string, Map<string, unknown[]>>();

  /** A kind is the tool that made the record, and the path of the ID in its reply. What was `sent` is only an echo. */
  note(owner: string, tool: string, reply: string, sent: unknown, idKey?: string): void {
    const kinds = this.#ids.get(owner) ?? new Map<string, unknown[]>();
    this.#ids.set(owner, kinds);
    const echoes = idKey ? [] : [...leavesOf(JSON.stringify(sent)).values()].flat();
    const leaves = leavesOf(reply);
    // A deeper key of the same name belongs to a record of another kind.
    const [declared] = [...leaves.keys()]
      .filter((path) => keyOf(path) === idKey)
      .sort((one, other) => one.length - other.length);
    for (const [path, values] of leaves) {
      const named = keyOf(path) === idKey || ID_KEY.test(keyOf(path));
      const ids = values.filter((value) =>
        typeof value === "string"
          ? named && value !== "" && !JSON.stringify(sent).includes(JSON.stringify(value))
          : Number.isInteger(value) && !echoes.includes(value) && (named || path.endsWith("[]")),
      );
      const kind = `${tool}.${path === declared ? idKey : path.replace(/[^\w.]/g, "")}`;
      if (ids.length > 0) kinds.set(kind, owner === MADE ? ids : [...new Set([...(kinds.get(kind) ?? []), ...ids])]);
    }
  }

  forget(owner: string, kind?: string): void {
    if (kind) this.#ids.get(owner)?.delete(kind);
    else this.#ids.delete(owner);
  }

  kindsOf(owner: string): string[] {
    return [...(this.#ids.get(owner)?.keys() ?? [])];
  }

  /** The kinds named like a slot of this tool. Failing that all of its type, and first those that the tool makes. */
  kindsFitting(owner: string, tool: string, { name, type }: Slot): string[] {
    const fitting = this.kindsOf(owner).filter(
      (kind) => (typeof this.valuesOf(owner, kind)[0] === "string") === (type === "string"),
    );
    const stem = name.replace(/_?(id|ref)s?$/, "").replace(/(y|ies|s)$/, "");
    const named = fitting.filter((kind) => stem && kind.includes(stem));
    const isMade = (kind: string): number => Number(kind.startsWith(`${tool}.`));
    return named.length > 0 ? named : fitting.sort((one, other) => isMade(other) - isMade(one));
  }

  valuesOf(owner: string, kind: string): unknown[] {
    return this.#ids.get(owner)?.get(kind) ?? [];
  }

  all(role: Role, kind: string): string[] {
    return this.valuesOf(OWNERS[role], kind).map((_, index) => idOf(role, kind, index));
  }

  /** Undefined if the text is no ID's name. The role `mine` is `owner`, and `made` has the newest record of each kind. */
  resolve(placeholder: string, owner?: string): unknown {
    const [, role = "", kind = "", index] = /^(\w+):([\w.-]+):(\d+)$/.exec(placeholder) ?? [];
    const named = new Map([...Object.entries(OWNERS), ["mine", owner], [MADE, MADE]]).get(role);
    if (named === undefined) return undefined;
    const values = this.valuesOf(named, kind);
    return (role === MADE ? values.at(-1) : values[Number(index) % values.length]) ?? NO_SUCH_ID;
  }
}
