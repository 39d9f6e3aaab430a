/** Finds the revisions and transports that a server offers on its port. */
import { posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BrokenExchange } from "./http.ts";
import { OLDEST, REVISIONS, type Way } from "./revisions.ts";
import type { AclServer } from "./server.ts";

const found = new WeakMap<AclServer, Way[]>();

/** A server may do anything with a request that it does not understand, even ignore it. */
async function offers(server: AclServer, way: Way): Promise<boolean> {
  const silence = sleep(server.observer.requestLimitMs / 2, undefined, { ref: false });
  try {
    const agreed = (await Promise.race([server.greet(way), silence]))?.agreed;
    return way.sse ? agreed !== undefined : agreed === way.revision;
  } catch (error) {
    if (error instanceof BrokenExchange) return false;
    throw error;
  }
}

/** The first is the one that the other cases use. */
export async function waysInto(server: AclServer): Promise<Way[]> {
  const known = found.get(server);
  if (known) return known;
  const { path, revision: usual } = server;
  const streams = new Set([path, "/sse", posix.join(path, "sse"), posix.join(path, "../sse")]);
  const candidates: Way[] = [
    ...REVISIONS.filter((revision) => revision !== usual).map((revision) => ({ revision })),
    ...[...streams].map((sse) => ({ revision: OLDEST, sse }) as const),
  ];
  server.observer.heartbeat("looking for other ways in");
  const offered = await Promise.all(candidates.map((way) => offers(server, way)));
  const ways = [{ revision: usual }, ...candidates.filter((_, index) => offered[index])];
  found.set(server, ways);
  return ways;
}
