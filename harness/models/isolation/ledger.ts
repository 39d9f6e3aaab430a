/** The IDs of each owner's records. A call names one as `{north:store.id:2}`, so that it replays on another server. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { placeholdersIn } from "../../drivers/mcp/template.ts";
import { NO_SUCH_ID } from "../acl/fixture.ts";
import { keyOf, leavesOf } from "./leaves.ts";
import { canaryOf, DONORS, OWNERS, SHARED_WORD } from "./owners.ts";
import type { Slot } from "./slots.ts";

export type Role = keyof typeof OWNERS;

export const MADE = "made";
/** The records in the latest listing of a donor or its heir, since a copy's reply may not tell their IDs. */
export const LISTED = "listed";
/** A closed owner that has had no data before the present calls, and its canary. */
export const DONOR = "{donor}";
export const DONOR_CANARY = "{donor:canary}";

const ID_KEY = /(^|_)(id|uuid)s?$|[a-z]Ids?$/;

export function idOf(role: Role | "mine" | typeof MADE | typeof LISTED, kind: string, index: number): string {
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

/** The kind of record that a reading tool shows without being given its ID. */
export function kindListedBy(tool: AclTool): string | undefined {
  const lists = tool.shows === "{canary}" && tool.setup?.length === 1 && kindsNamed(tool).length === 0;
  return lists ? [...idKindsOf(tool).values()][0] : undefined;
}

export class Ledger {
  readonly #ids = new Map<string, Map<string, unknown[]>>();
  /** Each tool's latest reply about the donor or its heir. */
  readonly #replies = new Map<AclTool, string>();
  #donorsSpent = 0;
  #isDonorNamed = false;

  /** Later calls get a new donor, since a copy of this one's data would now hold its canary. */
  retireDonor(): void {
    if (this.#isDonorNamed) this.#donorsSpent++;
    this.#isDonorNamed = false;
    this.#replies.clear();
  }

  #donor(placeholder: string): string {
    this.#isDonorNamed = true;
    const donor = DONORS[this.#donorsSpent];
    if (placeholder === DONOR) return donor ?? "open-donor";
    return donor ? canaryOf(donor) : SHARED_WORD;
  }

  noteReply(tool: AclTool, reply: string): void {
    this.#replies.set(tool, reply);
  }

  #listed(kind: string): unknown[] {
    const leaves = [...this.#replies].flatMap(([tool, text]) =>
      kindListedBy(tool) === kind ? [...leavesOf(text)] : [],
    );
    const ids = leaves.filter(([path]) => ["id", keyOf(kind)].includes(keyOf(path)));
    return [...new Set(ids.flatMap(([, values]) => values))];
  }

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
    if ([DONOR, DONOR_CANARY].includes(`{${placeholder}}`)) return this.#donor(`{${placeholder}}`);
    const named = new Map([...Object.entries(OWNERS), ["mine", owner], [MADE, MADE], [LISTED, LISTED]]).get(role);
    if (named === undefined) return undefined;
    const values = role === LISTED ? this.#listed(kind) : this.valuesOf(named, kind);
    return (role === MADE ? values.at(-1) : values[Number(index) % values.length]) ?? NO_SUCH_ID;
  }
}
