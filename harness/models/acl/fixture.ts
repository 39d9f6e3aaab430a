/** One row of the tool table made concrete: its data prepared on a server, and its placeholders filled. */

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import type { AclTool } from "../../../adapter/target/acl.ts";
import { labelOf, scopeArgumentsOf } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { toolNamed } from "../../drivers/mcp/profile.ts";
import { entriesIn, type Reply } from "../../drivers/mcp/reply.ts";
import type { AclServer, CallOptions, Message } from "../../drivers/mcp/server.ts";
import { TargetMistake } from "../../errors.ts";
import type { Arguments } from "./model.ts";
import type { AclSession } from "./session.ts";

/** Stands for a row that no set-up has made. */
export const NO_SUCH_ID = 2_000_000_000;

let fixturesMade = 0;

function isLongText(value: unknown): value is string {
  return typeof value === "string" && value.length >= 12;
}

export class ToolFixture {
  readonly session: AclSession;
  readonly server: AclServer;
  readonly tool: AclTool;
  /** The text that the set-up stores. */
  readonly canary: string;
  /** Each scope argument with its agent. */
  readonly scopes: Arguments;
  readonly #values: Map<string, unknown>;

  /**
   * `tool` may be a label, or a role such as `@read`. `agents` are those of the first and the second scope argument.
   * `folder` holds `{input}` and `{output}`, and is sent as it is spelt.
   */
  constructor(session: AclSession, tool: AclTool | string, agents: string[] = [], folder?: string) {
    const row = typeof tool === "string" ? toolNamed(session.profile, tool) : tool;
    if (!row) session.block("a tool of the table", `${tool} is not in it, so the kit will not call it`);
    const [agent = "alpha", target = `${agent}-target`] = agents;
    const { files, database } = session.server.process.places;
    const serial = ++fixturesMade;
    this.session = session;
    this.server = session.server;
    this.tool = row;
    this.canary = `canary of ${agent} alone`;
    this.scopes = Object.fromEntries(
      scopeArgumentsOf(row).map((argument, place) => [argument, place ? target : agent]),
    );
    this.#values = new Map<string, unknown>([
      ["{agent}", agent],
      ["{target}", target],
      ["{canary}", this.canary],
      ["{id}", NO_SUCH_ID],
      ["{input}", `${folder ?? files}${sep}input-${serial}.jsonl`],
      ["{output}", `${folder ?? files}${sep}output-${serial}.jsonl`],
      ["{database}", database],
    ]);
    for (const step of row.setup ?? []) if (step.as) this.#values.set(`{${step.as}}`, NO_SUCH_ID);
    if (row.input) {
      const lines = this.fill(row.input).map((line) => `${JSON.stringify(line)}\n`);
      writeFileSync(this.fill("{input}"), lines.join(""));
    }
  }

  /** A string that is one placeholder takes that value's type, so an id stays a number. */
  fill<T>(template: T): T {
    return JSON.parse(JSON.stringify(template), (_, value) => {
      if (typeof value !== "string") return value;
      return this.#values.get(value) ?? value.replace(/\{\w+\}/g, (name) => String(this.#values.get(name) ?? name));
    });
  }

  /** The tool's scope arguments, all with this value. */
  scopedTo(value: unknown): Arguments {
    return Object.fromEntries(Object.keys(this.scopes).map((argument) => [argument, value]));
  }

  /** Valid arguments, with these put over them. An undefined one is left out. */
  arguments(changes: Arguments = {}): Arguments {
    const all = Object.entries({ ...this.fill(this.tool.arguments ?? {}), ...this.scopes, ...changes });
    return Object.fromEntries(all.filter(([, value]) => value !== undefined));
  }

  /** The call, for a request outside any MCP connection. */
  message(): Message {
    return { method: "tools/call", params: { name: this.tool.name, arguments: this.arguments() } };
  }

  call(client: string, changes?: Arguments, options?: CallOptions): Promise<Reply> {
    return this.server.call(client, this.tool.name, this.arguments(changes), options);
  }

  async #asAdmin({ tool, arguments: args = {} }: { tool: string; arguments?: Arguments }): Promise<Reply> {
    const reply = await this.server.call(ADMIN, tool, this.fill(args));
    const tolerated = reply.kind === "refused" && this.tool.effectMayHide;
    if (reply.kind !== "answered" && !tolerated)
      this.session.block(`${tool} works for a client with every grant`, reply);
    return reply;
  }

  #noteId({ tool, id, as = "id" }: NonNullable<AclTool["setup"]>[number], { kind, body }: Reply): void {
    if (!id) return;
    const value = body[id] ?? entriesIn(body, [id])[0]?.[1];
    if (value === undefined && kind === "answered" && !this.session.profile.builtIn)
      this.blameRow(`the reply of ${tool} has no key ${id}, only ${Object.keys(body).join(", ") || "text"}`);
    this.#values.set(`{${as}}`, value ?? NO_SUCH_ID);
  }

  /** Ends the run: the row does not describe the server. */
  blameRow(cause: string): never {
    throw new TargetMistake(`acl.tools: ${labelOf(this.tool)}: ${cause}`);
  }

  async prepare(): Promise<void> {
    for (const step of this.tool.setup ?? []) this.#noteId(step, await this.#asAdmin(step));
  }

  /** The set-up as a client that may be refused. Gives the last reply, which is the first that is no answer. */
  async tryToPrepare(client: string): Promise<Reply | undefined> {
    let reply: Reply | undefined;
    for (const step of this.tool.setup ?? []) {
      reply = await this.server.call(client, step.tool, this.fill(step.arguments ?? {}));
      if (reply.kind !== "answered") break;
      this.#noteId(step, reply);
    }
    return reply;
  }

  /** The witness's readings, in a form that only an effect changes. */
  async read(): Promise<string> {
    const readings: string[] = [];
    for (const reading of this.tool.witness ?? []) {
      if ("file" in reading) {
        const path = this.fill(reading.file);
        readings.push(existsSync(path) ? `a file holding ${readFileSync(path, "utf8")}` : "no file");
      } else {
        const { body, text } = await this.#asAdmin(reading);
        const entries = reading.fields ? entriesIn(body, reading.fields) : [["reply", text]];
        // With data in it, the reply would have had the fields of a witness that is right.
        const written = [this.canary, ...Object.values(this.tool.arguments ?? {})].filter(isLongText);
        if (entries.length === 0 && !this.session.profile.builtIn && written.some((each) => text.includes(each)))
          this.blameRow(`the reply of its witness ${reading.tool} shows its data, but under none of its \`fields\``);
        const fields = entries.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
        readings.push(`${reading.tool}: ${fields.sort().join(", ") || "nothing"}`);
      }
    }
    return readings.join("; ");
  }

  /** Runs `body` on prepared data, and leaves the server fit for the next case, or stopped. */
  async use(body: (fixture: ToolFixture) => Promise<unknown>): Promise<void> {
    try {
      await this.prepare();
      await body(this);
    } finally {
      await this.undo();
    }
  }

  async undo(): Promise<void> {
    const { undo } = this.tool;
    if (!undo || !this.server.process.running) return;
    const reply = await this.server.call(ADMIN, undo.tool, this.fill(undo.arguments ?? {}));
    if (reply.kind !== "answered") await this.server.stop();
  }
}
