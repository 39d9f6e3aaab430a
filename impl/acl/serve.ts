/** Puts the server together from its environment. */
import { type Acl, loadAcl } from "./acl-file.ts";
import { guard } from "./guard.ts";
import { type IdentityResolver, staticTokenResolver } from "./identity.ts";
import { log } from "./log.ts";
import { readSettings, type Settings } from "./settings.ts";
import { claimDatabase } from "./store.ts";
import type { Handler, Tool } from "./tools/tool.ts";

/** Where a build of the server can add to it. */
export interface Extensions {
  tools?: Tool[];
  /** Asked when no static token matches. */
  resolver?: IdentityResolver;
  /** Runs between the transport and the guard. */
  middleware?(next: Handler): Handler;
}

function legacyResolver({ legacyToken, allowUnauthenticated }: Settings): IdentityResolver {
  const principal = { clientId: "anyone" };
  if (legacyToken) return staticTokenResolver([{ token: legacyToken, principal }]);
  if (!allowUnauthenticated) {
    throw new Error("HTTP needs CPERSONA_ACL_FILE, CPERSONA_AUTH_TOKEN or CPERSONA_ALLOW_UNAUTHENTICATED_HTTP=true");
  }
  log("WARNING", "there is no authentication: whoever reaches the port can call every tool");
  return () => principal;
}

function aclResolver(acl: Acl, { resolver }: Extensions): IdentityResolver {
  const byToken = staticTokenResolver(acl.tokens);
  return (request) => byToken(request) ?? resolver?.(request);
}

async function start(extensions: Extensions): Promise<void> {
  const settings = readSettings(process.env);
  const acl = settings.aclFile === undefined ? undefined : loadAcl(settings.aclFile);
  if (acl && settings.legacyToken) log("WARNING", "CPERSONA_AUTH_TOKEN is ignored while CPERSONA_ACL_FILE is set");

  // The SDK takes most of a start, and a bad configuration need not wait for it.
  const { builtInTools } = await import("./tools/index.ts");
  const { serveHttp, serveStdio } = await import("./transports.ts");

  claimDatabase(settings.databasePath);
  const tools = new Map<string, Tool>();
  for (const tool of [...builtInTools(settings), ...(extensions.tools ?? [])]) {
    const handler = acl ? guard(tool.name, tool.handler, acl.policies, settings) : tool.handler;
    tools.set(tool.name, { ...tool, handler: extensions.middleware?.(handler) ?? handler });
  }
  if (settings.transport === "stdio") return serveStdio(tools);
  return serveHttp(tools, acl ? aclResolver(acl, extensions) : legacyResolver(settings), settings);
}

export function serve(extensions: Extensions = {}): void {
  start(extensions).catch((error: Error) => {
    log("ERROR", `cannot start: ${error.message}`);
    process.exitCode = 1;
  });
}
