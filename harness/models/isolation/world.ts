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
import { DONOR, idKindsOf, kindsNamed, Ledger, MADE, type Role } from "./ledger.ts";
import { CANARIES, canaryOf, OWNERS, SHARED_WORD, STOCKED } from "./owners.ts";
import { holds, kindsOf, type Stock, setupsOf } from "./records.ts";
import { textsOf, triesToRemove } from "./removal.ts";
import { completed, type Schema, type Slot, slotsOf, withinGiven } from "./slots.ts";
import { latestOf, linksOf, type Shape, shapeOf, statesOf, twinsOf, variantsOf } from "./variants.ts";

const FLAG = /(?<=": ?)(true|false)\b|(?<=ed": ?)[01](?=[,}])/g;
const OPPOSITES: Record<string, string> = { true: "false", false: "true", 0: "1", 1: "0" };

let filesMade = 0;

export interface Call {
  client: string;
  /** A row of the tool table. */
  tool: string;
  arguments: Arguments;
  /** It stands for these calls, which are made if it is turned down. */
  parts?: Call[];
  /** These follow it, unless it is denied. */
  next?: Call[];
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
  /** All that the owners are given, in order. */
  records: Stock[] = [];
  readonly #destroyers = new Set<string>();
  /** The kinds that the caller may have deleted since it last got them. Undefined stands for all. */
  readonly #spent = new Set<string | undefined>();
  readonly #listed: Map<string, Tool>;
  #serial = 0;
  #latestPath = "";

  private constructor(server: AclServer, tools: AclTool[], listed: Map<string, Tool>) {
    this.server = server;
    this.tools = tools.filter(({ name }) => listed.has(name));
    this.#listed = listed;
  }

  /** On the session's server, which is still empty. `begin` makes its very first records. */
  static async plan(
    { server, profile: { tools, records } }: AclSession,
    begin?: (world: World, given: AclRecord[]) => Promise<void>,
  ): Promise<World> {
    const world = new World(server, tools, new Map((await server.tools()).map((tool) => [tool.name, tool])));
    const callable = new Set(world.tools.map(({ name }) => name));
    const given = [...setupsOf(world.tools), ...records].filter(({ setup }) =>
      setup.every(({ tool }) => callable.has(tool)),
    );
    world.kinds = kindsOf(given);
    await begin?.(world, given);
    const shapes: Shape[] = [];
    const accepts = async (record: AclRecord): Promise<boolean> =>
      (await world.give(OWNERS.trial, record)).every((reply) => reply.kind === "answered");
    for (const kind of world.kinds) {
      const row = world.tools.find(({ name }) => name === kind.setup.at(-1)?.tool);
      shapes.push(await shapeOf(kind, row ? world.slotsOf(row) : [], accepts));
    }
    for (const tool of world.tools) if (await world.#removes(tool)) world.#destroyers.add(labelOf(tool));
    // These show which IDs there are to link to.
    for (const kind of [...world.kinds, ...world.kinds]) await world.give(OWNERS.trial, kind);
    const changers = world.tools.filter(
      (tool) =>
        writes(tool) &&
        !world.destroys(labelOf(tool)) &&
        tool.setup?.length === 1 &&
        kindsNamed(tool).length === 1 &&
        Object.keys(tool.needs).length === 1 &&
        !textsOf(tool).some((text) => /\s|\{/.test(text)),
    );
    // Files come after the first records, which so have low IDs in every table, and before the most recent ones.
    const [single, bulk] = [false, true].map((file) => given.filter(({ input }) => Boolean(input) === file));
    const [marked, settings] = [true, false].map((mark) => single?.filter((each) => holds(each, "{canary}") === mark));
    const described = [...(marked ?? []).reverse(), ...(bulk ?? []), ...(settings ?? [])];
    world.records = [
      ...described.map((record) => ({ ...record, holders: STOCKED })),
      ...shapes.flatMap(twinsOf),
      ...shapes.flatMap((shape) => statesOf(shape, changers)),
      ...shapes.flatMap(variantsOf),
      ...shapes.flatMap((shape) => linksOf(shape, world.ledger, OWNERS.trial)),
      ...shapes.flatMap(latestOf),
    ];
    return world;
  }

  async #removes(tool: AclTool): Promise<boolean> {
    const hint = this.#listed.get(tool.name)?.annotations?.destructiveHint;
    if (!writes(tool) || isExport(tool) || "*" in tool.needs || !tool.setup || tool.effectMayHide) return false;
    return (await triesToRemove(this, tool)) ?? hint === true;
  }

  /** Where the kit may put values of its own. */
  slotsOf(tool: AclTool): Slot[] {
    const { fixed = [] } = tool;
    const scopes = scopeArgumentsOf(tool);
    const schemaOf = ({ name }: AclTool): Schema => Object(this.#listed.get(name)?.inputSchema);
    const slots = slotsOf(completed(schemaOf(tool), this.tools.map(schemaOf)));
    const given = slots.filter(({ argument }) => argument in (tool.arguments ?? {}));
    const free = slots.filter(({ argument }) => fixed !== true && ![...scopes, ...fixed].includes(argument));
    return free.flatMap((slot) => withinGiven(slot, given) ?? []);
  }

  requiredOf({ name }: AclTool): unknown[] {
    return [this.#listed.get(name)?.inputSchema?.required ?? []].flat();
  }

  /** Whether a row deletes records, or moves them away. */
  destroys(label: string): boolean {
    return this.#destroyers.has(label);
  }

  /** The kind of record that most tools work on. */
  get mainKind(): AclRecord | undefined {
    const uses = ({ setup }: AclRecord): number =>
      this.tools.filter((tool) => tool.setup?.at(-1)?.tool === setup.at(-1)?.tool).length;
    return this.kinds.toSorted((one, other) => uses(other) - uses(one))[0];
  }

  /** The rows that delete records of one owner. */
  get removers(): AclTool[] {
    return this.tools.filter((tool) => this.destroys(labelOf(tool)) && scopeArgumentsOf(tool).length === 1);
  }

  /** Makes one record for an owner. A refusal is no fault: the server may lack that kind, or that option. */
  async give(
    owner: string,
    { setup, input, unlisted }: AclRecord & Partial<Stock>,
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
      if (!unlisted) this.ledger.note(owner, tool, reply.text, reply.sent, id);
      if (id) values[as] = entriesIn(reply.body, [id])[0]?.[1] ?? NO_SUCH_ID;
    }
    return replies;
  }

  /** Owners take turns, so that each one's IDs lie among the others' in every table. */
  async stock(roles: Role[], wanted: (record: Stock) => boolean = () => true): Promise<void> {
    for (const [number, record] of this.records.entries())
      for (const role of wanted(record) ? record.holders : [])
        if (roles.includes(role)) await this.give(OWNERS[role], record, ADMIN, number);
  }

  /** Gives the caller again the kinds of record that it may have deleted. */
  async restock(): Promise<void> {
    for (const kind of this.#spent.has(undefined) ? [undefined] : this.#spent) {
      this.ledger.forget(OWNERS.own, kind);
      await this.stock(["own"], (record) => !kind || [...idKindsOf(record).values()].includes(kind));
    }
    this.#spent.clear();
  }

  async call({ client, tool, arguments: template }: Call): Promise<Answer> {
    const row = this.tools.find((known) => labelOf(known) === tool);
    const files = new Map<string, string>();
    for (const name of placeholdersIn(template))
      if (/^(output|input|export|flipped|backup)\b/.test(name)) files.set(name, await this.#pathFor(name, row));
    files.set("database", this.server.process.places.database);
    const sent = filled(template, (name) => files.get(name) ?? this.ledger.resolve(name));
    const reply = await this.server.call(client, row?.name ?? tool, sent);
    if (row && client !== ADMIN && this.destroys(tool) && reply.kind !== "denied") this.#spent.add(kindsNamed(row)[0]);
    const making = this.kinds.flatMap(({ setup }) => setup).find((step) => step.tool === (row?.name ?? tool));
    if (making && reply.kind === "answered") this.ledger.note(MADE, making.tool, reply.text, sent, making.id);
    if (row && holds(template, DONOR)) this.ledger.noteReply(row, reply.text);
    const output = files.get("output");
    const written =
      output && existsSync(output) && statSync(output).isFile() ? `\n${readFileSync(output, "utf8")}` : "";
    return { ...reply, text: reply.text + written, sent };
  }

  /**
   * `{input:north}` is the row's input for that owner. `{export:north:own}` is one's export under the other's name, and
   * `{flipped:north:own}` that with each flag turned. `{backup}` is every owner's export as the server wrote it.
   * `{backup:north:bare}` is one's, named without its extension, and `{backup:north:again}` replaces the latest file.
   */
  async #pathFor(placeholder: string, row: AclTool | undefined): Promise<string> {
    const [kind, first = "own", second = first] = placeholder.split(":");
    const [owner, renamed] = [OWNERS[first as Role], OWNERS[second as Role]];
    if (kind === "output") return this.#newPath();
    const values = { agent: owner, canary: `new ${SHARED_WORD} text` };
    const exporter = this.tools.find(isExport);
    if (kind === "input" || !exporter) return this.#fileOf(filled(row?.input ?? [], values));
    const path = second === "again" ? this.#latestPath : this.#newPath();
    const args = filled(argumentsFor(exporter, placeholder === "backup" ? "" : owner), { output: path });
    await this.server.call(ADMIN, exporter.name, args);
    if (kind === "backup") return second === "bare" ? path.replace(/\.jsonl$/, "") : path;
    const exported = existsSync(path) ? readFileSync(path, "utf8") : "";
    // The caller could have forged this file, but not the canaries in it.
    const forged = exported.replace(CANARIES, "forged").replaceAll(`"${owner}"`, `"${renamed}"`);
    writeFileSync(path, kind === "flipped" ? forged.replace(FLAG, (flag) => OPPOSITES[flag] ?? flag) : forged);
    return path;
  }

  #newPath(): string {
    this.#latestPath = join(this.server.process.places.files, `isolation-${++filesMade}.jsonl`);
    return this.#latestPath;
  }

  #fileOf(lines: unknown[]): string {
    const path = this.#newPath();
    writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    return path;
  }
}
