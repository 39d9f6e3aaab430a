/** One run of one ACL case: the servers that it uses, what it found, and its verdict. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import type { ServerConfig } from "../../drivers/mcp/config.ts";
import { launch } from "../../drivers/mcp/launch.ts";
import type { ServerProcess } from "../../drivers/mcp/process.ts";
import { type Profile, profileOf } from "../../drivers/mcp/profile.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import { describeWay } from "../../drivers/mcp/revisions.ts";
import { type AclServer, type Exchange, type Observer, ServerLost } from "../../drivers/mcp/server.ts";
import { withNote } from "../../header.ts";
import { narrate } from "../../narration.ts";
import { evidenceOf, shorten, traceLine } from "./evidence.ts";

const MOST_FINDINGS = 6;

/** Ends a case early. */
class Stop extends Error {
  readonly outcome: { status: "fail" | "blocked" } | { status: "skipped"; reason: string };

  constructor(outcome: Stop["outcome"]) {
    super(outcome.status);
    this.outcome = outcome;
  }
}

/** A group's server. One that is lost after it has served is replaced; a start that fails is not tried again. */
interface Slot {
  scratch(): string;
  started?: Promise<AclServer>;
  served?: AclServer;
}

export class AclSession implements Observer {
  readonly context: CaseContext;
  readonly profile: Profile;
  readonly tools: AclTool[];
  readonly requestLimitMs: number;
  readonly #findings: Finding[] = [];
  readonly #advisories: string[] = [];
  readonly #exchanges: Exchange[] = [];
  readonly #faulty = new Set<Reply>();
  readonly #own: AclServer[] = [];
  /** Shown with a failure. */
  note: string | undefined;
  #server: AclServer | undefined;
  /** The process whose command and log a failure shows. */
  #latest: ServerProcess | undefined;
  #lastBeat = performance.now();

  constructor(context: CaseContext) {
    this.context = context;
    this.profile = profileOf(context.target.definition.acl, context.target.facts.acl?.listed ?? []);
    this.tools = this.profile.tools;
    // Our limit must come before the runner's watchdog, which would cost the whole group its servers.
    this.requestLimitMs = context.timeoutMs * 0.8;
  }

  /** The tools that the target's `unclassifiedTool` build adds. */
  get unclassifiedTools(): string[] {
    return this.context.target.definition.acl?.variants?.unclassifiedTool?.tools ?? [];
  }

  heartbeat = (note: string): void => {
    if (performance.now() - this.#lastBeat < this.context.timeoutMs / 20) return;
    this.#lastBeat = performance.now();
    this.context.heartbeat(note);
  };

  record(exchange: Exchange): void {
    narrate(() => ({ request: traceLine(exchange) }));
    this.#exchanges.push(exchange);
    this.#latest = exchange.server.process;
  }

  /** The server that checks call: the latest that `attempt`, `start` or `shared` gave, or `use` was given. */
  get server(): AclServer {
    if (!this.#server) throw new Error("the case has started no server");
    return this.#server;
  }

  use(server: AclServer): void {
    this.#server = server;
    this.#latest = server.process;
  }

  async #launch(config: ServerConfig, scratch: string): Promise<AclServer> {
    const { target } = this.context;
    if (config.variant && !target.definition.acl?.variants?.[config.variant]) {
      this.skip(`an unmodified server cannot show this; name a build that can as acl.variants.${config.variant}`);
    }
    const server = await launch(target, config, scratch, this);
    narrate(() => ({ answer: `the server ${server.process.exit ? server.process.fate : "starts"}` }));
    return server;
  }

  /** A server for this case alone. It may have ended instead of serving: see `process.exit`. */
  async attempt(config: ServerConfig): Promise<AclServer> {
    const server = await this.#launch(config, this.context.scratch());
    this.#own.push(server);
    this.use(server);
    return server;
  }

  /** A server for this case alone, which must start. */
  async start(config: ServerConfig): Promise<AclServer> {
    return this.#serving(await this.attempt(config), "fail");
  }

  /** The group's server for this configuration. It too may have ended instead of serving. */
  async attemptShared(config: ServerConfig): Promise<AclServer> {
    const slot = await this.context.shared<Slot>(
      `acl:${config.name}`,
      async (scratch) => ({ scratch }),
      async ({ served }) => served?.stop(),
    );
    if (slot.served && !slot.served.process.running) {
      await slot.served.stop();
      slot.started = slot.served = undefined;
    }
    slot.started ??= this.#launch(config, slot.scratch());
    const server = await slot.started;
    if (!server.process.exit) {
      if (server.observer !== this) server.process.caseMark = server.process.log.mark;
      slot.served = server;
    }
    server.observer = this;
    this.use(server);
    return server;
  }

  /** The same, but its refusal to start blocks the case, unless the start is under test. */
  async shared(config: ServerConfig, refusal: "blocked" | "fail" = "blocked"): Promise<AclServer> {
    return this.#serving(await this.attemptShared(config), refusal);
  }

  #serving(server: AclServer, status: "blocked" | "fail"): AclServer {
    const { exit } = server.process;
    if (!exit) return server;
    this.fail("start", "the server starts", `it ${server.process.fate}`);
    throw new Stop({ status });
  }

  /** Notes a difference, and goes on. */
  fail(check: string, wanted: string, actual: string | Reply, signature?: string): void {
    if (this.#findings.length === MOST_FINDINGS) return;
    const way = this.#server?.way;
    const expected = way ? `over ${describeWay(way, this.server.process.config.stdio)}: ${wanted}` : wanted;
    if (typeof actual === "string") {
      this.#findings.push({ check, expected, actual, ...(signature && { signature }) });
      return;
    }
    this.#faulty.add(actual);
    const text = shorten(this.#latest?.forReader(actual.text) ?? actual.text);
    this.#findings.push({ check, expected, actual: `${actual.kind}: ${text}`, signature: actual.kind });
  }

  /** Something that the case rests on does not work, so it can show nothing. */
  block(expected: string, actual: string | Reply): never {
    const status = this.#findings.length > 0 ? "fail" : "blocked";
    this.fail("set-up", expected, actual);
    throw new Stop({ status });
  }

  skip(reason: string): never {
    throw new Stop(this.#findings.length > 0 ? { status: "fail" } : { status: "skipped", reason });
  }

  /** Notes a difference between two plain values. */
  expectEqual(check: string, what: string, actual: unknown, expected: unknown): void {
    if (actual !== expected)
      this.fail(check, `${what}: ${JSON.stringify(expected)}`, JSON.stringify(actual) ?? "absent");
  }

  advise(advisory: string): void {
    this.#advisories.push(advisory);
  }

  #failure(status: "fail" | "blocked"): Verdict {
    return { status, findings: this.#findings, evidence: evidenceOf(this.#latest, this.#exchanges, this.#faulty) };
  }

  #verdictOn(error: unknown): Verdict {
    if (error instanceof Stop)
      return error.outcome.status === "skipped" ? error.outcome : this.#failure(error.outcome.status);
    if (!(error instanceof ServerLost)) throw error;
    const { process, timedOut, message } = error;
    this.#latest = process;
    this.#findings.push({ check: "server", expected: "an answer", actual: message });
    const died = { how: "timeout", stderr: process.forReader(process.log.tail()) } as const;
    return { ...this.#failure("fail"), ...(timedOut && { died }) };
  }

  async play(body: (session: AclSession) => Promise<void>): Promise<Verdict> {
    let verdict: Verdict;
    try {
      await body(this);
      verdict = this.#findings.length > 0 ? this.#failure("fail") : { status: "pass" };
    } catch (error) {
      verdict = this.#verdictOn(error);
    } finally {
      await Promise.all(this.#own.map((server) => server.stop()));
    }
    if (this.note) verdict = withNote(verdict, this.note);
    return this.#advisories.length > 0 ? { ...verdict, advisories: this.#advisories } : verdict;
  }
}
