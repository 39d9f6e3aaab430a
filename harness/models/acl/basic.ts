/** The small ACL file that most cases outside the matrix share, and the checks that go with it. */
import { client, LOCAL, type Profile, token } from "../../drivers/mcp/profile.ts";
import { INITIALIZE, type Server } from "../../drivers/mcp/server.ts";
import { allowed, denied, playCalls } from "./rows.ts";
import type { Session } from "./session.ts";

export const TOKEN_VARIABLE = "CAPCONF_CLIENT_TOKEN";

export function reference(variable: string): string {
  return `\${${variable}}`;
}

export const BASIC: Profile = {
  name: "basic",
  clients: [
    client("writer", { alpha: "read-write", beta: "read" }),
    client("reader", { alpha: "read" }),
    client("no-grants", {}),
    { client_id: LOCAL, grants: { "*": "read-write" } },
    { client_id: "from-variable", token: reference(TOKEN_VARIABLE), grants: { alpha: "read" } },
    client("maintainer", { "*": "read", exported: "read-write", "merge-target": "read-write" }),
    client("superuser", { "*": "read-write" }),
    client("figurehead", { "*": "read-write" }),
    client("last", { alpha: "read" }),
  ],
  env: { [TOKEN_VARIABLE]: token("from-variable") },
  presents: { nobody: null },
};

/** The same file, on a server that differs in some other way. */
export function basicWith(name: string, changes: Partial<Profile>): Profile {
  return { ...BASIC, ...changes, name, env: { ...BASIC.env, ...changes.env } };
}

/** The caller is known as a client that may read alpha, and not gamma. */
export function expectReader(session: Session, server: Server, id: string): Promise<void> {
  return playCalls(session, server, id, [allowed("recall", "alpha"), denied("recall", "gamma")]);
}

/** Each Authorization header, by its description, is turned away. Undefined sends none. */
export async function expect401(
  session: Session,
  server: Server,
  headers: Record<string, string | undefined>,
): Promise<void> {
  for (const [what, authorization] of Object.entries(headers)) {
    session.expectEqual(
      "status",
      `HTTP status for ${what}`,
      await server.status({ authorization, message: INITIALIZE }),
      401,
    );
  }
}

export function overBothTransports(profile: Profile): [transport: string, profile: Profile][] {
  return [
    ["http", profile],
    ["stdio", { ...profile, name: `${profile.name}-stdio`, stdio: true }],
  ];
}
