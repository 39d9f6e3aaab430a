import type { LoadedTarget } from "../../case.ts";
import { scopeArgumentsOf } from "../../catalog/tools.ts";
import { CannotRun } from "../../errors.ts";
import { commandWords } from "../../process/command.ts";
import { ADMIN } from "./config.ts";
import { launch } from "./launch.ts";
import { describeMistakes, mistakesAgainst } from "./mistakes.ts";
import { FITS, type ServerFacts } from "./profile.ts";
import { type AclServer, type Observer, ServerLost } from "./server.ts";
import { storedTexts } from "./store.ts";
import { toolsListedElsewhere } from "./survey.ts";
import { placeholdersIn } from "./template.ts";

const NO_OBSERVER: Observer = { requestLimitMs: 30_000, heartbeat() {}, record() {} };

/** A new store is empty. A server that cannot answer is left for the cases to report. */
async function expectEmptyStore(server: AclServer): Promise<void> {
  const { profile } = server.process;
  // Those that can be called with no data: an empty scope asks for every agent's.
  const listing = profile.tools.filter((tool) => FITS.list(tool) && placeholdersIn(tool.arguments).length === 0);
  for (const tool of listing) {
    const scopes = Object.fromEntries(scopeArgumentsOf(tool).map((argument) => [argument, ""]));
    const reply = await server.call(ADMIN, tool.name, { ...tool.arguments, ...scopes }).catch((error) => {
      if (!(error instanceof ServerLost)) throw error;
    });
    if (!reply) return;
    if (storedTexts(reply, profile).length > 0) server.store.refuseAsFilled();
  }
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
    server = await launch(target, { name: "preflight", clients: [] }, scratch, NO_OBSERVER);
    const startMs = Math.ceil(performance.now() - began);
    if (server.process.exit) throw new ServerLost(`it ${server.process.fate}`, server.process);
    const listed = [...new Set((await server.tools()).map(({ name }) => name))];
    const mistakes = await mistakesAgainst(await server.tools(), acl);
    if (mistakes.length > 0) throw new CannotRun(describeMistakes(mistakes));
    const name = (await server.greet()).serverName ?? "an MCP server";
    await expectEmptyStore(server);
    const facts = { name, startMs, listed, profile: acl.profile, extraTools: acl.tools ?? [] };
    if (!everyWay || !server.process.running) return facts;
    const { definition, callerFolder, callerEnv } = target;
    const measured = { ...target, definition, callerFolder, callerEnv, facts: { acl: facts } };
    return { ...facts, elsewhere: await toolsListedElsewhere(measured, server, scratch) };
  } catch (error) {
    if (!(error instanceof ServerLost)) throw error;
    const { commandLine, log } = error.process;
    const lines = [`the MCP server does not start with a valid ACL file: ${error.message}`, `command: ${commandLine}`];
    throw new CannotRun(error.process.forReader([...lines, log.tail()].join("\n").trimEnd()));
  } finally {
    await server?.stop();
  }
}
