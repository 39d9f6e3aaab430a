/** The IDs of each owner's records. A call names one as `{north:store.id:2}`, so that it replays on another server. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { placeholdersIn } from "../../drivers/mcp/template.ts";
import { keyOf, leavesOf } from "./leaves.ts";
import { OWNERS } from "./owners.ts";

export type Role = keyof typeof OWNERS;

/** Stands for a record that no set-up has made. */
export const NO_SUCH_ID = 2_000_000_000;

const ID_KEY = /(^|_)(id|uuid)s?$|[a-z]Ids?$/;

export function idOf(role: Role, kind: string, index: number): string {
  return `{${role}:${kind}:${index}}`;
}

/** The kind of ID that each of a row's placeholders, such as `id`, stands for. */
export function idKindsOf({ setup = [] }: AclTool): Map<string, string> {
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
    for (const [path, values] of leavesOf(reply)) {
      const named = keyOf(path) === idKey || ID_KEY.test(keyOf(path));
      const ids = values.filter((value) =>
        typeof value === "string"
          ? named && value !== "" && !JSON.stringify(sent).includes(JSON.stringify(value))
          : Number.isInteger(value) && !echoes.includes(value) && (named || path.endsWith("[]")),
      );
      const kind = `${tool}.${keyOf(path) === idKey ? idKey : path.replace(/[^\w.]/g, "")}`;
      if (ids.length > 0) kinds.set(kind, [...new Set([...(kinds.get(kind) ?? []), ...ids])]);
    }
  }

  forget(owner: string): void {
    this.#ids.delete(owner);
  }

  kindsOf(role: Role): string[] {
    return [...(this.#ids.get(OWNERS[role])?.keys() ?? [])];
  }

  valuesOf(owner: string, kind: string): unknown[] {
    return this.#ids.get(owner)?.get(kind) ?? [];
  }

  all(role: Role, kind: string): string[] {
    return this.valuesOf(OWNERS[role], kind).map((_, index) => idOf(role, kind, index));
  }

  /** Undefined if the text is no ID's name. */
  resolve(placeholder: string): unknown {
    const [, role = "", kind = "", index] = /^\{?(\w+):([\w.-]+):(\d+)\}?$/.exec(placeholder) ?? [];
    if (!Object.hasOwn(OWNERS, role)) return undefined;
    const values = this.valuesOf(OWNERS[role as Role], kind);
    return values[Number(index) % values.length] ?? NO_SUCH_ID;
  }
}
