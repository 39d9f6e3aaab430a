/** How to start one server. A configuration holds no secret: each `token(name)` in it gets a fresh value at every start. */
import { randomBytes, randomInt } from "node:crypto";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AclTarget } from "../../../adapter/target/acl.ts";
import type { Grants } from "../../models/acl/model.ts";
import type { Need } from "../../models/acl/needs.ts";
import { policyText, variableIn } from "./policy.ts";
import type { Profile } from "./profile.ts";

/** A row of the ACL file. Rows that are wrong on purpose go through `ServerConfig.rows`. */
export interface ClientRow {
  client_id: string;
  token?: string | null;
  grants: Grants;
  per_subject?: boolean;
}

export interface ServerConfig {
  /** Cases of one group that name the same configuration share its server. */
  name: string;
  /**
   * Configurations that do not disturb each other's cases may name a pool. One server then has the clients, variables and
   * settings of them all, and a client that several name has the grants of each. No two may differ on a setting.
   */
  pool?: string;
  /** The rows after the administrator's. Absent: legacy mode. */
  clients?: ClientRow[];
  /** What to write in place of those rows. */
  rows?(rows: ClientRow[]): unknown;
  /** What to write in place of the file's text. */
  text?(text: string): string;
  /** What is at the path of the ACL file, if not that file. */
  aclPath?: "missing" | "folder";
  /** The path is a symbolic link, as that of a mounted secret is. Windows gets none. */
  linked?: boolean;
  /** Default: UTF-8. */
  encoding?: "latin1";
  /** Default: 600. */
  mode?: number;
  stdio?: boolean;
  /** `wide` is the folder that holds the database and the ACL file too. `missing` does not exist. Default: a folder of its own. */
  exportDir?: "unset" | "empty" | "wide" | "missing";
  /** A scratch folder for the database that outlasts this start, for the next one to find. */
  keptFolder?: string;
  /** It is only asked for its tools, so it need not prove at its start that its store is scratch. */
  listOnly?: boolean;
  /** No row has a token, so a server that serves it answers every request with 401. */
  admitsNobody?: boolean;
  /** The one token of legacy mode. */
  legacyToken?: string;
  /** Opts in to HTTP with no authentication. */
  unauthenticated?: true;
  env?: Record<string, string | undefined>;
  /** What a client presents, where that is not its `token(name)`. Null: nothing. */
  presents?: Record<string, string | null>;
  /** What it needs of a server, beyond what its other fields imply. */
  needs?: Need[];
  variant?: keyof NonNullable<AclTarget["variants"]>;
}

/** The client with every grant, which prepares data and witnesses effects. */
export const ADMIN = "admin";

/** The principal of the stdio transport. */
export const LOCAL = "local";

export function token(name: string): string {
  return `<token:${name}>`;
}

/** A token that looks like `shape`, with a fresh hexadecimal digit for each `#` and a decimal one for each `%`. */
export function shapedToken(name: string, shape: string): string {
  return token(`${name}|${shape}`);
}

export function secretFor(placeholder: string): string {
  const shape = /\|(.*)>$/.exec(placeholder)?.[1];
  // The fixed start gives every token letters of both cases.
  if (shape === undefined) return `Tk${randomBytes(16).toString("hex")}`;
  return shape.replace(/[#%]/g, (mark) => randomInt(mark === "#" ? 16 : 10).toString(16));
}

export function client(id: string, grants: Grants): ClientRow {
  return { client_id: id, token: token(id), grants };
}

export function rowsOf({ clients }: ServerConfig): ClientRow[] {
  return clients ? [client(ADMIN, { "*": "read-write" }), ...clients] : [];
}

/** Rows that a configuration has only in passing, as a server without stdio or token variables can load them. */
function loadable(rows: ClientRow[], { env }: ServerConfig, { lacks }: Profile): ClientRow[] {
  const kept = rows.filter(({ client_id }) => client_id !== LOCAL || !lacks.includes("stdio"));
  if (!lacks.includes("token-variables")) return kept;
  return kept.map((row) => ({ ...row, token: env?.[variableIn(row.token) ?? ""] ?? row.token }));
}

export function fileOf(config: ServerConfig, profile: Profile): string {
  const rows = loadable(rowsOf(config), config, profile);
  const text = policyText(config.rows?.(rows) ?? rows, profile.policy);
  return config.text?.(text) ?? text;
}

/** Where one server keeps things, all inside its own scratch folder. */
export interface Places {
  folder: string;
  database: string;
  files: string;
  aclFile: string;
  log: string;
}

export function prepareFolder(
  folder: string,
  profile: Profile,
  config: ServerConfig,
  withSecrets: (text: string) => string,
): Places {
  const places = {
    folder,
    database: join(config.keptFolder ?? folder, profile.databaseName),
    files: join(folder, "files"),
    aclFile: join(folder, `acl.${profile.policy?.format ?? "json"}`),
    log: join(folder, "server.log"),
  };
  mkdirSync(places.files, { recursive: true });
  if (config.aclPath === "folder") mkdirSync(places.aclFile);
  if (config.clients && !config.aclPath) {
    writeFileSync(places.aclFile, withSecrets(fileOf(config, profile)), config.encoding);
    chmodSync(places.aclFile, config.mode ?? 0o600);
  }
  return config.linked && process.platform !== "win32" ? { ...places, aclFile: linkTo(places.aclFile) } : places;
}

/** The link has a folder of its own, since one beside the database would void the proof that the store is scratch. */
function linkTo(file: string): string {
  const link = join(dirname(file), "mounted", basename(file));
  mkdirSync(dirname(link));
  symlinkSync(file, link);
  return link;
}
