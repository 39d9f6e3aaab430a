import { join } from "node:path";
import type { AclTool } from "../../../adapter/target/acl.ts";
import type { LoadedTarget } from "../../case.ts";
import { scopeArgumentsOf } from "../../catalog/tools.ts";
import { CannotRun } from "../../errors.ts";
import { shorten } from "../../models/acl/evidence.ts";
import type { Arguments } from "../../models/acl/model.ts";
import { commandWords } from "../../process/command.ts";
import { ADMIN, client } from "./config.ts";
import { launch } from "./launch.ts";
import { describeMistakes, mistakesAgainst } from "./mistakes.ts";
import { FITS, type ServerFacts } from "./profile.ts";
import { type AclServer, type Observer, ServerLost } from "./server.ts";
import { storedTexts } from "./store.ts";
import { toolsListedElsewhere } from "./survey.ts";
import { placeholdersIn } from "./template.ts";

const NO_GRANTS = "no-grants";
const NO_OBSERVER: Observer = { requestLimitMs: 30_000, heartbeat() {}, record() {} };

function scopedTo(tool: AclTool, agent: string): Arguments {
  return Object.fromEntries(scopeArgumentsOf(tool).map((argument) => [argument, agent]));
}

/** A new store is empty. A server that cannot answer is left for the cases to report. */
async function expectEmptyStore(server: AclServer): Promise<void> {
  const { profile } = server.process;
  // Those that can be called with no data: an empty scope asks for every agent's.
  const listing = profile.tools.filter((tool) => FITS.list(tool) && placeholdersIn(tool.arguments).length === 0);
  for (const tool of listing) {
    const reply = await server.call(ADMIN, tool.name, { ...tool.arguments, ...scopedTo(tool, "") }).catch((error) => {
      if (!(error instanceof ServerLost)) throw error;
    });
    if (!reply) return;
    if (storedTexts(reply, profile).length > 0) server.store.refuseAsFilled();
  }
}

/** With a wrong `refusal`, every denial would count as a failure of the server. */
async function expectKnownRefusal(server: AclServer): Promise<void> {
  const { list } = server.process.profile.roles;
  if (!list) return;
  const args = { ...list.arguments, ...scopedTo(list, "alpha") };
  const { kind, text } = await server.call(NO_GRANTS, list.name, args);
  if (kind === "denied" || kind === "answered" || (await server.call(ADMIN, list.name, args)).kind !== "answered")
    return;
  const mistake =
    text === "HTTP 401" ? "policy: the server does not know a client" : "refusal does not match the reply to a client";
  throw new CannotRun(
    `acl.profile.${mistake} with no grants calling ${list.name}: ${shorten(server.process.forReader(text))}`,
  );
}

/** The same for wrong `stdio` settings, and every case over stdio. */
async function expectStdio(target: LoadedTarget, scratch: string): Promise<void> {
  const config = { name: "preflight-stdio", stdio: true, clients: [] };
  try {
    const server = await launch(target, config, join(scratch, config.name), NO_OBSERVER);
    if (server.process.exit) throw new ServerLost(`it ${server.process.fate}`, server.process);
    await server.stop();
  } catch (error) {
    throw cannotStart("acl.profile.stdio: correct it, or add stdio to `lacks`. The server does not serve stdio", error);
  }
}

function cannotStart(what: string, error: unknown): unknown {
  if (!(error instanceof ServerLost)) return error;
  const { commandLine, log } = error.process;
  const lines = [`${what}: ${error.message}`, `command: ${commandLine}`, log.tail()];
  return new CannotRun(error.process.forReader(lines.join("\n").trimEnd()));
}

/**
 * One start with a valid ACL file, a handshake, the list of tools and a look at the store. Nothing is written.
 * With `everyWay` it also lists the tools in each other revision and transport, which costs more starts.
 */
export async function preflight(
  target: LoadedTarget,
  scratch: string,
  everyWay = false,
): Promise<ServerFacts | undefined> {
  const { acl } = target.definition;
  if (!acl) return undefined;
  // A command that builds the server must not count as starting it.
  await commandWords(acl.command);
  const began = performance.now();
  let server: AclServer | undefined;
  try {
    server = await launch(target, { name: "preflight", clients: [client(NO_GRANTS, {})] }, scratch, NO_OBSERVER);
    const startMs = Math.ceil(performance.now() - began);
    if (server.process.exit) throw new ServerLost(`it ${server.process.fate}`, server.process);
    const listed = [...new Set((await server.tools()).map(({ name }) => name))];
    const mistakes = await mistakesAgainst(await server.tools(), acl);
    if (mistakes.length > 0) throw new CannotRun(describeMistakes(mistakes));
    const name = (await server.greet()).serverName ?? "an MCP server";
    await expectEmptyStore(server);
    const { builtIn, lacks } = server.process.profile;
    if (!builtIn) await expectKnownRefusal(server);
    if (!builtIn && !lacks.includes("stdio")) await expectStdio(target, scratch);
    const facts = { name, startMs, listed, profile: acl.profile, extraTools: acl.tools ?? [] };
    if (!everyWay || !server.process.running) return facts;
    const { definition, callerFolder, callerEnv } = target;
    const measured = { ...target, definition, callerFolder, callerEnv, facts: { acl: facts } };
    return { ...facts, elsewhere: await toolsListedElsewhere(measured, server, scratch) };
  } catch (error) {
    throw cannotStart("the MCP server does not start with a valid ACL file", error);
  } finally {
    await server?.stop();
  }
}
