export interface Settings {
  transport: "stdio" | "streamable-http";
  host: string;
  port: number;
  aclFile?: string;
  legacyToken?: string;
  allowUnauthenticated: boolean;
  databasePath: string;
  exportDir?: string;
}

/** An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const transport = env.CPERSONA_TRANSPORT || "stdio";
  if (transport !== "stdio" && transport !== "streamable-http") {
    throw new Error(`CPERSONA_TRANSPORT must be stdio or streamable-http, not ${JSON.stringify(transport)}`);
  }
  const port = env.CPERSONA_HTTP_PORT || "8402";
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new Error(`CPERSONA_HTTP_PORT must be a port number, not ${JSON.stringify(port)}`);
  }
  return {
    transport,
    host: env.CPERSONA_HTTP_HOST || "127.0.0.1",
    port: Number(port),
    aclFile: env.CPERSONA_ACL_FILE || undefined,
    legacyToken: env.CPERSONA_AUTH_TOKEN || undefined,
    allowUnauthenticated: env.CPERSONA_ALLOW_UNAUTHENTICATED_HTTP === "true",
    databasePath: env.CPERSONA_DB_PATH || "data/cpersona.db",
    exportDir: env.CPERSONA_EXPORT_DIR || undefined,
  };
}
