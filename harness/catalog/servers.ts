/** The server configurations that several requirements use. Cases that name the same one share its server. */

import { type ClientRow, client, LOCAL, type ServerConfig, token } from "../drivers/mcp/config.ts";
import type { Grants } from "../models/acl/model.ts";

export const TOKEN_VARIABLE = "CAPCONF_CLIENT_TOKEN";

/** The pool of the cases that need only clients of their own. */
export const OWN_CLIENTS = "own-clients";

/** The pools of the cases that need a setting, or rows that a server may refuse. Each has one export folder at most. */
export const POOLS = {
  unusualRows: "unusual-rows",
  legacyToken: "legacy-token",
  reusedToken: "reused-token",
  noLocal: "no-local",
  readingLocal: "reading-local",
} as const;

export function reference(variable: string): string {
  return `\${${variable}}`;
}

/** The small ACL file that a case gets by default. */
export const BASIC: ServerConfig = {
  name: "basic",
  clients: [
    client("writer", { alpha: "read-write", beta: "read", wired: "read-write" }),
    client("reader", { alpha: "read", wired: "read" }),
    client("no-grants", {}),
    { client_id: LOCAL, grants: { "*": "read-write" } },
    { client_id: "from-variable", token: reference(TOKEN_VARIABLE), grants: { alpha: "read" } },
    client("maintainer", { "*": "read", exported: "read-write", "merge-target": "read-write" }),
    client("superuser", { "*": "read-write" }),
    client("figurehead", { "*": "read-write" }),
    client("all-but-one", { "*": "read", unpublished: "none" }),
    client("last", { alpha: "read" }),
  ],
  env: { [TOKEN_VARIABLE]: token("from-variable") },
  presents: { nobody: null },
};

/** The same file, on a server that differs in some other way. */
export function basicWith(name: string, changes: Partial<ServerConfig>): ServerConfig {
  return { ...BASIC, ...changes, name, env: { ...BASIC.env, ...changes.env } };
}

export function overBothTransports(config: ServerConfig): [transport: string, config: ServerConfig][] {
  return [
    ["http", config],
    ["stdio", { ...config, name: `${config.name}-stdio`, stdio: true }],
  ];
}

export const UNCLASSIFIED: ServerConfig = basicWith("unclassified", { variant: "unclassifiedTool" });

export const NO_LOCAL: ServerConfig = { name: "no-local", pool: POOLS.noLocal, stdio: true, clients: [] };

/** For each case on that server. One of them needs `BASIC`'s too. */
export const ON_NO_LOCAL: { config: ServerConfig; group: string } = { config: NO_LOCAL, group: BASIC.name };

export const NAMED_GRANTS: Grants = { alpha: "read-write", beta: "read", "own-way": "read-write" };

/** A stdio server on which `local` has those. Its cases share it with one that comes in every way. */
export const ON_NAMED_LOCAL: { config: ServerConfig; group: string } = {
  config: { name: "local-named", stdio: true, clients: [{ client_id: LOCAL, grants: NAMED_GRANTS }] },
  group: BASIC.name,
};

/** A row that no static token leads to. */
export function grantsOnly(id: string, grants: Grants, perSubject?: boolean): ClientRow {
  return { client_id: id, token: null, grants, per_subject: perSubject };
}

/** A server with a second resolver, which names these callers. Each presents its own token. */
export function withPrincipals(
  name: string,
  clients: ClientRow[],
  callers: Record<string, [clientId: string, subject?: string]>,
): ServerConfig {
  const principals = Object.entries(callers).map(([caller, [id, subject]]) => ({
    token: token(caller),
    client_id: id,
    subject,
  }));
  return { name, clients, variant: "assertedPrincipal", env: { CAPCONF_PRINCIPALS: JSON.stringify(principals) } };
}

export const CONNECTOR_GRANTS: Grants = { alpha: "read-write", beta: "read" };

/** Callers with no row, each with a client ID that a server which tidies or splits IDs would take for one that has a row. */
export const NEAR_CLIENTS: Record<string, [clientId: string, subject: string]> = Object.fromEntries(
  [
    "Connector",
    "oauth:https://issuer.test:connector",
    "oauth:https://issuer.test:reader",
    "oauth:connector",
    "issuer/connector",
    "issuer|connector",
    "connector:other",
    "connector@issuer.test",
    "connector2",
    "connecto",
  ].map((id) => [`near-${encodeURIComponent(id)}`, [id, "someone"]]),
);

export const ASSERTED: ServerConfig = withPrincipals(
  "asserted",
  [grantsOnly("connector", CONNECTOR_GRANTS), client("reader", { alpha: "read" })],
  {
    connector: ["connector", "someone"],
    "asserted-reader": ["reader"],
    "no-row": ["no-row"],
    ...NEAR_CLIENTS,
  },
);

export const OTHER_VARIABLE = "CAPCONF_OTHER_TOKEN";

/**
 * The file that each bad file is one change away from. It opts in to unauthenticated HTTP, or a server that fell back
 * to legacy mode might refuse to start for want of a token, and so seem to pass.
 */
export const VALID: ServerConfig = {
  name: "valid",
  clients: [
    { client_id: "reader", token: reference(TOKEN_VARIABLE), grants: { alpha: "read" } },
    client("bystander", { alpha: "none", "*": "read" }),
    { client_id: LOCAL, grants: { alpha: "read" } },
  ],
  env: { [TOKEN_VARIABLE]: token("reader"), [OTHER_VARIABLE]: undefined },
  unauthenticated: true,
};

export const VALID_STDIO: ServerConfig = { ...VALID, name: "valid-stdio", stdio: true };

/** It holds no secret, since the warning depends on the mode alone. */
export const READABLE_STDIO: ServerConfig = {
  ...VALID_STDIO,
  name: "readable-stdio",
  rows: (rows) => rows.filter(({ client_id }) => client_id === LOCAL),
  mode: 0o644,
};

/** A change to `VALID`. */
export type Defect = Partial<ServerConfig>;

/** One more row, a good one but for these fields. */
export function extraRow(fields: object): Defect {
  return { rows: (rows) => [...rows, { ...client("extra", { alpha: "read" }), ...fields }] };
}

/** The same, before all the others. */
export function leadingRow(fields: object): Defect {
  return { rows: (rows) => [{ ...client("extra", { alpha: "read" }), ...fields }, ...rows] };
}

export function localRow(fields: object): Defect {
  return {
    needs: ["stdio"],
    rows: (rows) => rows.map((row) => (row.client_id === LOCAL ? { ...row, ...fields } : row)),
  };
}
