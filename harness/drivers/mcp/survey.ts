/** Looks for tools that a server lists in some other way than the usual one. */
import { join } from "node:path";
import type { LoadedTarget } from "../../case.ts";
import { LOCAL, type ServerConfig } from "./config.ts";
import { launch } from "./launch.ts";
import { describeWay, NEWEST, type Revision } from "./revisions.ts";
import { type AclServer, ServerLost } from "./server.ts";
import { waysInto } from "./ways.ts";

/** A server may list only what the caller can use. */
const OVER_STDIO: ServerConfig = {
  name: "survey",
  stdio: true,
  clients: [{ client_id: LOCAL, grants: { "*": "read-write" } }],
};

export type Sighting = [tool: string, way: string];

/** A way in that does not work is left for the cases to report. */
function unlessLost(looking: Promise<Sighting[]>): Promise<Sighting[]> {
  return looking.catch((error) => {
    if (error instanceof ServerLost) return [];
    throw error;
  });
}

/** Each tool that `server` does not list in the usual way, with a way in which it is listed. */
export async function toolsListedElsewhere(
  target: LoadedTarget,
  server: AclServer,
  scratch: string,
): Promise<Sighting[]> {
  const usual = new Set((await server.tools()).map(({ name }) => name));
  const finding = waysInto(server);

  async function overHttp(): Promise<Sighting[]> {
    const lists: Sighting[][] = [];
    for (const way of await finding) lists.push((await server.tools(way)).map(({ name }) => [name, describeWay(way)]));
    return lists.flat();
  }

  async function overStdio(revision?: Revision): Promise<Sighting[]> {
    if (server.process.profile.lacks.includes("stdio")) return [];
    if (revision && (server.revision === revision || !(await finding).some((way) => way.revision === revision)))
      return [];
    const other = await launch(
      target,
      { ...OVER_STDIO, revision, mayRefuse: true },
      join(scratch, revision ?? "stdio"),
      server.observer,
    );
    try {
      return other.process.exit ? [] : (await other.tools()).map(({ name }) => [name, describeWay({ revision }, true)]);
    } finally {
      await other.stop();
    }
  }

  // Each must have stopped its server before an error goes on.
  const looks = [overHttp(), overStdio(), overStdio(NEWEST)].map(unlessLost);
  await Promise.allSettled(looks);
  const sightings = (await Promise.all(looks)).flat().filter(([name]) => !usual.has(name));
  return [...new Map(sightings.reverse())].reverse();
}
