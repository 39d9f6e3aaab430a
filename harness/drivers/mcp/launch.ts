/** Starts a server and waits until it is known to be ours and serving, or to have ended. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { LoadedTarget } from "../../case.ts";
import type { ServerConfig } from "./config.ts";
import { withScratchHome } from "./home.ts";
import { BrokenExchange, vacantPort } from "./http.ts";
import { ServerProcess, type StartConfig } from "./process.ts";
import { profileOf } from "./profile.ts";
import { awaitService, type Start } from "./readiness.ts";
import { AclServer, EXIT_GRACE_MS, type Observer, ServerLost } from "./server.ts";

const START_LIMIT_MS = 60_000;
const HEARTBEAT_MS = 100;
const SHORTEST_STALL_MS = 2000;
const PORT_ATTEMPTS = 5;
/** Taken for the time of a start until the preflight has measured one. */
const ASSUMED_START_MS = 2500;
const PORT_IN_USE = /EADDRINUSE|address (already )?in use|only one usage of each socket address/i;

async function settlesWithin(work: Promise<unknown>, limitMs: number): Promise<boolean> {
  const timer = new AbortController();
  const settled = Promise.allSettled([work]).then(() => true);
  return Promise.race([settled, sleep(limitMs, false, { signal: timer.signal })]).finally(() => timer.abort());
}

/**
 * Whether a server that neither serves nor ends has refused, and is not just slow. The clock cannot tell on a busy
 * machine, so it must also be overtaken by a later start with a valid file.
 */
async function isStalled(start: Start, service: Promise<void>, target: LoadedTarget): Promise<boolean> {
  const { server, usualMs } = start;
  if ((await settlesWithin(service, Math.max(SHORTEST_STALL_MS, 3 * usualMs))) || start.admitted) return false;
  const { config, places } = server.process;
  const valid = { name: "control", clients: [], stdio: config.stdio };
  const control = await launch(target, valid, `${places.folder}-control`, server.observer);
  const overtook = !control.process.exit;
  await control.stop();
  return overtook && !(await settlesWithin(service, 2 * usualMs)) && !start.admitted;
}

async function awaitReady(server: AclServer, target: LoadedTarget): Promise<void> {
  const { process, observer } = server;
  const limitMs = target.definition.acl?.startTimeoutMs ?? START_LIMIT_MS;
  let timedOut = false;
  const beat = setInterval(() => observer.heartbeat("waiting for the server to start"), HEARTBEAT_MS);
  const timer = setTimeout(() => {
    timedOut = true;
    void process.stop();
  }, limitMs);
  const start = { server, usualMs: target.facts.acl?.startMs ?? ASSUMED_START_MS };
  const service = awaitService(start);
  try {
    if (process.config.mayRefuse && (await isStalled(start, service, target))) await server.stop();
    await service;
  } catch (error) {
    const broken = error instanceof BrokenExchange;
    // A server that is about to end closes its output first.
    const ended = broken && (await settlesWithin(process.ended, 5 * EXIT_GRACE_MS));
    await server.stop();
    if (!broken) throw error;
    if (!ended && !process.config.mayRefuse) throw new ServerLost(`the handshake failed: ${error.message}`, process);
  } finally {
    clearInterval(beat);
    clearTimeout(timer);
  }
  if (timedOut || !process.running) await server.stop();
  if (timedOut)
    throw new ServerLost(`the server neither served nor ended within ${limitMs} ms: ${server.silence}`, process, true);
}

/** No case gets a server without proof, since a failure shows the log even of one that was never called. */
async function proveStore(server: AclServer): Promise<void> {
  try {
    server.store.prove();
  } catch (error) {
    // A server that has just ended holds nothing open, and takes no calls.
    const ended = await Promise.race([server.process.ended, sleep(EXIT_GRACE_MS)]);
    await server.stop();
    if (!ended) throw error;
  }
}

async function lostItsPort({ config, log, port }: ServerProcess): Promise<boolean> {
  return !config.stdio && (log.since().some((line) => PORT_IN_USE.test(line)) || !(await vacantPort(port)));
}

function callableTools({ definition: { acl } }: LoadedTarget, { variant }: ServerConfig): Set<string> {
  const unclassified = (variant === "unclassifiedTool" && acl?.variants?.unclassifiedTool?.tools) || [];
  return new Set([...profileOf(acl).tools.map(({ name }) => name), ...unclassified]);
}

/** The server's `process.exit` is set if it did not serve. A port collision is retried, never reported so. */
export async function launch(
  target: LoadedTarget,
  config: StartConfig,
  scratch: string,
  observer: Observer,
): Promise<AclServer> {
  for (let attempt = 1; ; attempt++) {
    const folder = join(scratch, String(attempt));
    const { definition, callerFolder } = target;
    const callerEnv = withScratchHome(target.callerEnv, join(folder, "home"));
    const withHome = { ...target, definition, callerFolder, callerEnv };
    const process = await ServerProcess.start(withHome, config, folder, (await vacantPort()) ?? 0);
    const server = new AclServer(process, callableTools(target, config), observer);
    await awaitReady(server, target);
    if (!process.exit && !config.listOnly) await proveStore(server);
    if (!process.exit || !(await lostItsPort(process))) return server;
    if (attempt === PORT_ATTEMPTS) throw new ServerLost(`its port was taken ${attempt} times running`, process);
  }
}
