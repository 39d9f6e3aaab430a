/** A server on which several owners have every kind of record, and the calls that are made on it. */
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Tool } from "@modelcontextprotocol/client";
import type { AclRecord, AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { entriesIn, type Reply } from "../../drivers/mcp/reply.ts";
import type { AclServer } from "../../drivers/mcp/server.ts";
import { filled, placeholdersIn } from "../../drivers/mcp/template.ts";
import { NO_SUCH_ID } from "../acl/fixture.ts";
import type { Arguments } from "../acl/model.ts";
import type { AclSession } from "../acl/session.ts";
import { Ledger, MADE, type Role } from "./ledger.ts";
import { CANARIES, canaryOf, OWNERS, SHARED_TEXT, SHARED_WORD } from "./owners.ts";
import { holds, kindsOf, linksOf, setupsOf, variantsOf } from "./records.ts";
import { type Slot, slotsOf, withinGiven } from "./slots.ts";

/** The owner on which options are tried before the others get them. */
const TRIAL = "trial";

let filesMade = 0;

export interface Call {
  client: string;
  /** A row of the tool table. */
  tool: string;
  arguments: Arguments;
}

/** A reply, with the file that the call wrote. */
export interface Answer extends Reply {
  sent: Arguments;
}

export function isExport(tool: AclTool): boolean {
  return (
    scopeArgumentsOf(tool).length === 1 && !!tool.witness?.some((each) => "file" in each && each.file === "{output}")
  );
}

/** The row's own arguments, for these owners. */
export function argumentsFor(tool: AclTool, agent: string, target: string = agent): Arguments {
  const scopes = scopeArgumentsOf(tool).map((argument, place) => [argument, place ? target : agent]);
  const values = { agent, target, canary: `new ${SHARED_WORD} text` };
  return { ...filled(tool.arguments ?? {}, values), ...Object.fromEntries(scopes) };
}

export class World {
  readonly server: AclServer;
  /** The rows of the tools that the server lists. */
  readonly tools: AclTool[];
  readonly ledger: Ledger = new Ledger();
  /** One plain way to make each kind of record. */
  kinds: AclRecord[] = [];
  /** All that a full owner is given. */
  records: AclRecord[] = [];
  readonly #listed: Map<string, Tool>;
  #serial = 0;

  private constructor(server: AclServer, tools: AclTool[], listed: Map<string, Tool>) {
    this.server = server;
    this.tools = tools.filter(({ name }) => listed.has(name));
    this.#listed = listed;
  }

  /** On the session's server, which is still empty. */
  static async plan({ server, profile: { tools, records } }: AclSession): Promise<World> {
    const world = new World(server, tools, new Map((await server.tools()).map((tool) => [tool.name, tool])));
    const callable = new Set(world.tools.map(({ name }) => name));
    const given = [...setupsOf(world.tools), ...records].filter(({ setup }) =>
      setup.every(({ tool }) => callable.has(tool)),
    );
    world.kinds = kindsOf(given);
    const slotsFor = ({ setup }: AclRecord): Slot[] => {
      const row = world.tools.find(({ name }) => name === setup.at(-1)?.tool);
      return row ? world.slotsOf(row) : [];
    };
    const variants: AclRecord[] = [];
    for (const kind of world.kinds) {
      const accepts = async (record: AclRecord): Promise<boolean> =>
        (await world.give(TRIAL, record)).every((reply) => reply.kind === "answered");
      variants.push(...(await variantsOf(kind, slotsFor(kind), accepts)));
    }
    // Files come after the first records, which so have low IDs in every table, and before the most recent ones.
    const [single, bulk] = [false, true].map((file) => given.filter(({ input }) => Boolean(input) === file));
    const [marked, settings] = [true, false].map((mark) => single?.filter((each) => holds(each, "{canary}") === mark));
    world.records = [...(marked ?? []).reverse(), ...(bulk ?? []), ...(settings ?? []), ...variants];
    const linking = world.kinds.map((kind) => ({ kind, slots: slotsFor(kind) }));
    // Two of each kind, the shared text among them, show which IDs there are to link to.
    for (const record of [...world.kinds, ...world.records.filter((each) => holds(each, SHARED_TEXT))])
      await world.give(TRIAL, record);
    world.records.push(...linking.flatMap(({ kind, slots }) => linksOf(kind, slots, world.ledger, TRIAL)));
    return world;
  }

  /** Where the kit may put values of its own. */
  slotsOf(tool: AclTool): Slot[] {
    const { fixed = [] } = tool;
    const scopes = scopeArgumentsOf(tool);
    const slots = slotsOf(Object(this.#listed.get(tool.name)?.inputSchema));
    const given = slots.filter(({ argument }) => argument in (tool.arguments ?? {}));
    const free = slots.filter(({ argument }) => fixed !== true && ![...scopes, ...fixed].includes(argument));
    return free.flatMap((slot) => withinGiven(slot, given) ?? []);
  }

  requiredOf({ name }: AclTool): unknown[] {
    return [this.#listed.get(name)?.inputSchema?.required ?? []].flat();
  }

  /** Whether a row may use up its owner's records. */
  destroys(label: string): boolean {
    const row = this.tools.find((tool) => labelOf(tool) === label);
    if (!row || !writes(row) || isExport(row)) return false;
    return this.#listed.get(row.name)?.annotations?.destructiveHint ?? row.setup !== undefined;
  }

  /** Makes one record for an owner. A refusal is no fault: the server may lack that kind, or that option. */
  async give(
    owner: string,
    { setup, input }: AclRecord,
    client: string = ADMIN,
    number = ++this.#serial,
  ): Promise<Reply[]> {
    const values: Record<string, unknown> = {
      agent: owner,
      target: owner,
      word: canaryOf(owner),
      canary: `${canaryOf(owner)} ${SHARED_WORD} ${number}`,
      shared: SHARED_WORD,
      id: NO_SUCH_ID,
    };
    const fill = <T>(template: T): T => filled(template, (name) => values[name] ?? this.ledger.resolve(name, owner));
    if (input) values.input = this.#fileOf(fill(input));
    const replies: Reply[] = [];
    for (const { tool, arguments: template = {}, id, as = "id" } of setup) {
      const reply = await this.call({ client, tool, arguments: fill(template) });
      replies.push(reply);
      if (reply.kind !== "answered") break;
      this.ledger.note(owner, tool, reply.text, reply.sent, id);
      if (id) values[as] = entriesIn(reply.body, [id])[0]?.[1] ?? NO_SUCH_ID;
    }
    return replies;
  }

  /** Owners take turns, in a changing order, so that each one's IDs lie among the others' in every table. */
  async stock(owners: string[]): Promise<void> {
    for (const owner of owners) this.ledger.forget(owner);
    for (const [number, record] of this.records.entries()) {
      const first = number % owners.length;
      for (const owner of [...owners.slice(first), ...owners.slice(0, first)])
        await this.give(owner, record, ADMIN, number);
    }
  }

  async call({ client, tool, arguments: template }: Call): Promise<Answer> {
    const row = this.tools.find((known) => labelOf(known) === tool);
    const files = new Map<string, string>();
    for (const name of placeholdersIn(template))
      if (/^(output|input|export)\b/.test(name)) files.set(name, await this.#pathFor(name, row));
    files.set("database", this.server.process.places.database);
    const sent = filled(template, (name) => files.get(name) ?? this.ledger.resolve(name));
    const reply = await this.server.call(client, row?.name ?? tool, sent);
    const making = this.kinds.flatMap(({ setup }) => setup).find((step) => step.tool === (row?.name ?? tool));
    if (making && reply.kind === "answered") this.ledger.note(MADE, making.tool, reply.text, sent, making.id);
    const output = files.get("output");
    const written =
      output && existsSync(output) && statSync(output).isFile() ? `\n${readFileSync(output, "utf8")}` : "";
    return { ...reply, text: reply.text + written, sent };
  }

  /** `{input:north}` is the row's input for that owner. `{export:north:own}` is one's export under the other's name. */
  async #pathFor(placeholder: string, row: AclTool | undefined): Promise<string> {
    const [kind, first = "own", second = first] = placeholder.split(":");
    const [owner, renamed] = [OWNERS[first as Role], OWNERS[second as Role]];
    if (kind === "output") return this.#newPath();
    const values = { agent: owner, canary: `new ${SHARED_WORD} text` };
    const exporter = this.tools.find(isExport);
    if (kind === "input" || !exporter) return this.#fileOf(filled(row?.input ?? [], values));
    const path = this.#newPath();
    const args = filled(argumentsFor(exporter, owner), { output: path });
    await this.server.call(ADMIN, exporter.name, args);
    const exported = existsSync(path) ? readFileSync(path, "utf8") : "";
    // The caller could have forged this file, but not the canaries in it.
    writeFileSync(path, exported.replace(CANARIES, "forged").replaceAll(`"${owner}"`, `"${renamed}"`));
    return path;
  }

  #newPath(): string {
    return join(this.server.process.places.files, `isolation-${++filesMade}.jsonl`);
  }

  #fileOf(lines: unknown[]): string {
    const path = this.#newPath();
    writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    return path;
  }
}
