/** Tells when a server that was just started serves, and in which revision. */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, fileOf, token } from "./config.ts";
import { listenersOn } from "./holders.ts";
import { BrokenExchange, isListening, LOOPBACK } from "./http.ts";
import type { ServerProcess } from "./process.ts";
import { REVISIONS } from "./revisions.ts";
import { type AclServer, bearer, INITIALIZE } from "./server.ts";

const POLL_MS = 10;
/** How a server may turn down a revision that it does not speak. */
const NOT_UNDERSTOOD = [400, 404, 405, 422, 501];

/** One start, as it is being watched. */
export interface Start {
  server: AclServer;
  usualMs: number;
  /** It has let somebody in. */
  admitted?: boolean;
}

/** Everybody who was given a token for this start, and one who was not. */
export function callersOf({ config, profile }: ServerProcess): string[] {
  const given = (config.clients ? fileOf(config, profile) : "") + JSON.stringify([config.env, config.legacyToken]);
  return [...new Set([ADMIN, ...[...given.matchAll(/<token:([^>]*)>/g)].map(([, name = ""]) => name), "stranger"])];
}

/** Gives the status, or undefined while nothing answers. */
async function handshake(start: Start, authorization: string | undefined): Promise<number | undefined> {
  const { server } = start;
  for (const revision of new Set([server.revision, ...REVISIONS])) {
    const reply = await server.send({ authorization, revision, message: INITIALIZE }).catch((error) => {
      if (!(error instanceof BrokenExchange)) throw error;
    });
    // A server may listen before it is ready.
    if (!reply?.status || reply.status === 503) return undefined;
    if (reply.location && [307, 308].includes(reply.status)) {
      server.path = URL.parse(reply.location, `http://${LOOPBACK}`)?.pathname ?? server.path;
      return undefined;
    }
    if (reply.status === 200 && !reply.responses.some(({ error }) => error)) {
      server.revision = revision;
      start.admitted = true;
      return 200;
    }
    if (![200, ...NOT_UNDERSTOOD].includes(reply.status)) return reply.status;
  }
  return 400;
}

/** Whether the system shows that only this start listens on the port. It is known by its scratch home. */
function ownsPort({ port, child, places }: ServerProcess): boolean {
  const home = join(places.folder, "home");
  const sockets = listenersOn(port, child.pid ?? 0);
  return sockets.length > 0 && sockets.every((holders) => holders.some(({ HOME }) => HOME === home));
}

/**
 * Only our server can tell this start's token from another. One that does not (it has no authentication, or a broken
 * one) could be a stranger on our port, so it counts only if the system says that it is ours, or after ours has had
 * ample time to find the port taken.
 */
async function awaitHttp(start: Start): Promise<void> {
  const { process, store } = start.server;
  const began = performance.now();
  while (process.running) {
    const status = (await isListening(process.port)) ? await handshake(start, bearer(token(ADMIN))) : undefined;
    if (status === 200 && ((await handshake(start, bearer(token("stranger")))) ?? 0) >= 400) return;
    if (status !== undefined && process.config.mayRefuse) {
      for (const authorization of [undefined, bearer(""), ...callersOf(process).map((name) => bearer(token(name)))])
        if (!start.admitted) await handshake(start, authorization);
    }
    const isShutAsWritten = process.config.admitsNobody && status === 401 && store.isOpen;
    if ((start.admitted || isShutAsWritten) && ownsPort(process)) return;
    const waited = performance.now() - began;
    if (status !== undefined && waited > 3 * start.usualMs && (start.admitted || !process.config.mayRefuse)) return;
    await sleep(status === undefined ? Math.max(POLL_MS, waited / 25) : start.usualMs);
  }
}

async function awaitStdio({ server }: Start): Promise<void> {
  const only = server.process.config.revision;
  let answer = "";
  for (const revision of only ? [only] : new Set([server.revision, ...REVISIONS])) {
    const connection = await server.greet({ revision });
    server.revision = revision;
    if (only ? connection.agreed === only : connection.agreed) return;
    answer ||= (await connection.open()).text.slice(0, 200);
  }
  throw new BrokenExchange(`it answered ${answer}`);
}

/** Rejects with a `BrokenExchange` if the server ends first, or turns the handshake down for good. */
export function awaitService(start: Start): Promise<void> {
  const { process } = start.server;
  return process.unlessEnded(process.config.stdio ? awaitStdio(start) : awaitHttp(start));
}
