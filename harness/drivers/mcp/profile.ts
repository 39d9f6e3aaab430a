/** How to start one server. A profile holds no secret: each `token(name)` in it gets a fresh value at every start. */
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AclTarget } from "../../../adapter/target/acl.ts";
import type { Grants } from "../../models/acl/model.ts";

/** A row of the ACL file. Rows that are wrong on purpose go through `ServerProfile.file`. */
export interface ClientRow {
  client_id: string;
  token?: string | null;
  grants: Grants;
  per_subject?: boolean;
}

export interface ServerProfile {
  /** Cases of one group that name the same profile share its server. */
  name: string;
  /** The rows after the administrator's. Absent: legacy mode. */
  clients?: ClientRow[];
  /** What to write in place of the rows as JSON. */
  file?(rows: ClientRow[]): string | Uint8Array;
  /** What CPERSONA_ACL_FILE names, if not that file. */
  aclPath?: "missing" | "folder";
  /** Default: 600. */
  mode?: number;
  stdio?: boolean;
  /** `wide` is the folder that holds the database and the ACL file too. Default: a folder of its own. */
  exportDir?: "unset" | "empty" | "wide";
  /** A scratch database that outlasts this start, for the next one to find. */
  keptDatabase?: string;
  env?: Record<string, string | undefined>;
  /** What a client presents, where that is not its `token(name)`. Null: nothing. */
  presents?: Record<string, string | null>;
  variant?: keyof NonNullable<AclTarget["variants"]>;
}

/** The client with every grant, which prepares data and witnesses effects. */
export const ADMIN = "admin";

/** The principal of the stdio transport. */
export const LOCAL = "local";

export function token(name: string): string {
  return `<token:${name}>`;
}

export function client(id: string, grants: Grants): ClientRow {
  return { client_id: id, token: token(id), grants };
}

export function rowsOf({ clients }: ServerProfile): ClientRow[] {
  return clients ? [client(ADMIN, { "*": "read-write" }), ...clients] : [];
}

export function aclText(rows: unknown[]): string {
  return `{"clients": [\n${rows.map((row) => `  ${JSON.stringify(row)}`).join(",\n")}\n]}\n`;
}

export function fileOf(profile: ServerProfile): string | Uint8Array {
  return (profile.file ?? aclText)(rowsOf(profile));
}

/** Where one server keeps things, all inside its own scratch folder. */
export interface Places {
  folder: string;
  database: string;
  files: string;
  aclFile: string;
}

export function prepareFolder(folder: string, profile: ServerProfile, withSecrets: (text: string) => string): Places {
  const places = {
    folder,
    database: join(folder, "cpersona.db"),
    files: join(folder, "files"),
    aclFile: join(folder, "acl.json"),
  };
  mkdirSync(places.files, { recursive: true });
  if (profile.aclPath === "folder") mkdirSync(places.aclFile);
  if (profile.clients && !profile.aclPath) {
    const file = fileOf(profile);
    writeFileSync(places.aclFile, typeof file === "string" ? withSecrets(file) : file);
    chmodSync(places.aclFile, profile.mode ?? 0o600);
  }
  return places;
}

/** The variables that name a place where CPersona writes. One that is unset means beside the database, or at home. */
export const WRITTEN_PLACES = [
  "CPERSONA_DB_PATH",
  "CPERSONA_EXPORT_DIR",
  "CPERSONA_ALIAS_LEDGER_FILE",
  "CPERSONA_DASHBOARD_STORES_PATH",
  "CPERSONA_SERVICE_DIR",
];

/** The variables that the kit decides, whatever the target adds. Undefined removes one. */
export function settingsOf(profile: ServerProfile, places: Places, port: number): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(WRITTEN_PLACES.map((name) => [name, undefined])),
    CPERSONA_TRANSPORT: profile.stdio ? "stdio" : "streamable-http",
    CPERSONA_HTTP_HOST: "127.0.0.1",
    CPERSONA_HTTP_PORT: String(port),
    CPERSONA_DB_PATH: profile.keptDatabase ?? places.database,
    CPERSONA_EMBEDDING_MODE: "none",
    CPERSONA_UPDATE_CHECK: "false",
    CPERSONA_OPERATING_CONTEXT: "off",
    // From 2.7 a stdio start would leave a service running, and the log would be the service's.
    CPERSONA_LOCAL_SERVICE: "off",
    CPERSONA_ACL_FILE: profile.clients && places.aclFile,
    CPERSONA_AUTH_TOKEN: undefined,
    CPERSONA_ALLOW_UNAUTHENTICATED_HTTP: undefined,
    CPERSONA_EXPORT_DIR: profile.exportDir
      ? { unset: undefined, empty: "", wide: places.folder }[profile.exportDir]
      : places.files,
    ...profile.env,
  };
}
