/** One server for the configurations of a pool, because a start costs as much as hundreds of calls. */
import type { ClientRow, ServerConfig } from "../../drivers/mcp/config.ts";
import { ServerLost } from "../../drivers/mcp/server.ts";
import { startOrBeRefused } from "./refusal.ts";
import type { AclSession } from "./session.ts";

function joined(name: string, configs: ServerConfig[]): ServerConfig {
  const rows = new Map<string, ClientRow>();
  for (const row of configs.flatMap(({ clients = [] }) => clients)) {
    const earlier = rows.get(row.client_id);
    rows.set(row.client_id, { ...earlier, ...row, grants: { ...earlier?.grants, ...row.grants } });
  }
  return {
    ...Object.assign({}, ...configs),
    name: `pool:${name}`,
    clients: [...rows.values()],
    presents: Object.assign({}, ...configs.map(({ presents }) => presents)),
    env: Object.assign({}, ...configs.map(({ env }) => env)),
  };
}

async function serves(session: AclSession, config: ServerConfig): Promise<boolean> {
  try {
    await startOrBeRefused(session, config);
    return !session.server.process.exit;
  } catch (error) {
    if (error instanceof ServerLost) return false;
    throw error;
  }
}

/**
 * The file with the clients of all the pool's selected cases, if the server serves it. If not, each configuration gets
 * its own server, and only the one that is the cause fails.
 */
export function poolOf(session: AclSession, { pool }: ServerConfig): Promise<ServerConfig | undefined> | undefined {
  if (!pool) return undefined;
  const { shared, casesInGroup } = session.context;
  return shared(`acl-pool:${pool}`, async () => {
    const configs = new Map(
      casesInGroup?.().flatMap(({ server }) => (server?.pool === pool ? [[server.name, server]] : [])),
    );
    const all = joined(pool, [...configs.values()]);
    return configs.size > 1 && (await serves(session, all)) ? all : undefined;
  });
}
