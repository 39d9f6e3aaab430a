/** Starts a server and waits until it is known to be ours and serving, or to have ended. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { LoadedTarget } from "../../case.ts";
import { ADMIN, type ServerConfig, token } from "./config.ts";
import { withScratchHome } from "./home.ts";
import { isListening, LOOPBACK, vacantPort } from "./http.ts";
import { ServerProcess } from "./process.ts";
import { profileOf } from "./profile.ts";
import { AclServer, bearer, EXIT_GRACE_MS, INITIALIZE, type Observer, ServerLost } from "./server.ts";

const START_LIMIT_MS = 60_000;
const HEARTBEAT_MS = 100;
const POLL_MS = 10;
const PORT_ATTEMPTS = 5;
/** Taken for the time of a start until the preflight has measured one. */
const ASSUMED_START_MS = 2500;
const PORT_IN_USE = /EADDRINUSE|address (already )?in use|only one usage of each socket address/i;

/** Undefined while nothing answers. */
async function handshake(server: AclServer, client: string): Promise<number | undefined> {
  const reply = await server.send({ authorization: bearer(token(client)), message: INITIALIZE }).catch(() => undefined);
  if (reply?.location && [307, 308].includes(reply.status)) {
    server.path = URL.parse(reply.location, `http://${LOOPBACK}`)?.pathname ?? server.path;
    return undefined;
  }
  // A server may listen before it is ready.
  return reply?.status === 503 ? undefined : reply?.status;
}

/**
 * Only our server can tell this start's token from another. One that does not (it has no authentication, or a broken
 * one) could be a stranger on our port, so it counts only after ours has had ample time to find the port taken.
 */
async function awaitHttp(server: AclServer, usualStartMs: number): Promise<void> {
  const began = performance.now();
  while (server.process.running) {
    const status = (await isListening(server.process.port)) ? await handshake(server, ADMIN) : undefined;
    if (status === 200 && ((await handshake(server, "stranger")) ?? 0) >= 400) return;
    const waited = performance.now() - began;
    if (status !== undefined && waited > 3 * usualStartMs) return;
    await sleep(status === undefined ? Math.max(POLL_MS, waited / 25) : usualStartMs);
  }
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
  try {
    await process.unlessEnded<unknown>(
      process.config.stdio
        ? server.connection().then((connection) => connection.open())
        : awaitHttp(server, target.facts.acl?.startMs ?? ASSUMED_START_MS),
    );
  } catch (error) {
    if (process.running) {
      await server.stop();
      throw new ServerLost(`the handshake failed: ${(error as Error).message}`, process);
    }
  } finally {
    clearInterval(beat);
    clearTimeout(timer);
  }
  if (timedOut || !process.running) await server.stop();
  if (timedOut) throw new ServerLost(`the server neither served nor ended within ${limitMs} ms`, process, true);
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

/** The server's `process.exit` is set if it ended instead of serving. A port collision is retried, never reported so. */
export async function launch(
  target: LoadedTarget,
  config: ServerConfig,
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
    if (!process.exit) await proveStore(server);
    if (!process.exit || !(await lostItsPort(process))) return server;
    if (attempt === PORT_ATTEMPTS) throw new ServerLost(`its port was taken ${attempt} times running`, process);
  }
}
