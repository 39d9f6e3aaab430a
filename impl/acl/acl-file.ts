/** Reads the file of ACL 4. Any defect throws: serving another policy than the written one is worse than not serving. */
import { readFileSync, statSync } from "node:fs";
import { type Grants, PERMISSIONS, type Permission } from "./grants.ts";
import { LOCAL, type StaticToken } from "./identity.ts";
import { isObject, parseUnambiguous } from "./json.ts";
import { log } from "./log.ts";

export interface ClientPolicy {
  grants: Grants;
  perSubject: boolean;
}

/** Enforcement gets the policies and a resolver the tokens; neither sees the other's half. */
export interface Acl {
  policies: Map<string, ClientPolicy>;
  tokens: StaticToken[];
}

type Row = Record<string, unknown>;

const ROW_KEYS = ["client_id", "token", "grants", "per_subject"];
const READABLE_BY_OTHERS = 0o044;

function rejectUnknownKeys(object: Row, known: string[]): void {
  const unknown = Object.keys(object).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new Error(`unknown key ${JSON.stringify(unknown)}`);
}

function readPermission(value: unknown): Permission {
  const permission = PERMISSIONS.find((name) => name === value);
  if (!permission) throw new Error(`unknown permission ${JSON.stringify(value)}`);
  return permission;
}

function readGrants({ grants }: Row): Grants {
  if (!isObject(grants)) throw new Error("grants must be an object");
  if (Object.hasOwn(grants, "")) throw new Error("a grant has an empty agent name");
  return new Map(Object.entries(grants).map(([agent, value]) => [agent, readPermission(value)]));
}

function expand(token: string): string {
  if (!token.includes("${")) return token;
  const name = /^\$\{(\w+)\}$/.exec(token)?.[1];
  if (!name) throw new Error("a reference to a variable must be the whole token");
  const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
  if (!value) throw new Error(`the variable ${name} is unset or empty`);
  return value;
}

/** Undefined for a principal that a resolver or the transport asserts. */
function readToken({ client_id, token }: Row): string | undefined {
  if (token === null) return undefined;
  if (client_id === LOCAL) {
    if (token !== undefined) throw new Error("local is the stdio principal, and cannot have a token");
    return undefined;
  }
  if (typeof token !== "string") throw new Error("token must be a string, or null for an asserted principal");
  const secret = expand(token);
  if (!/^[!-~]+$/.test(secret)) throw new Error("token must be one or more visible ASCII characters");
  return secret;
}

function readPerSubject({ client_id, token, per_subject = false }: Row): boolean {
  if (typeof per_subject !== "boolean") throw new Error("per_subject must be true or false");
  if (per_subject && (client_id === LOCAL || token !== null)) {
    throw new Error("per_subject needs token: null, and a client other than local");
  }
  return per_subject;
}

function addClient(acl: Acl, row: unknown): void {
  if (!isObject(row)) throw new Error("a client must be an object");
  rejectUnknownKeys(row, ROW_KEYS);
  const clientId = row.client_id;
  if (typeof clientId !== "string" || clientId === "") throw new Error("client_id must be a non-empty string");
  if (acl.policies.has(clientId)) throw new Error(`duplicate client_id ${JSON.stringify(clientId)}`);
  const token = readToken(row);
  if (acl.tokens.some((other) => other.token === token)) throw new Error("another client has the same token");
  acl.policies.set(clientId, { grants: readGrants(row), perSubject: readPerSubject(row) });
  if (token !== undefined) acl.tokens.push({ token, principal: { clientId } });
}

export function loadAcl(path: string): Acl {
  const acl: Acl = { policies: new Map(), tokens: [] };
  let place = path;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    const file = parseUnambiguous(text);
    if (!isObject(file) || !Array.isArray(file.clients)) throw new Error('expected {"clients": [...]}');
    rejectUnknownKeys(file, ["clients"]);
    if (file.clients.length === 0) throw new Error("there are no clients");
    for (const [index, row] of file.clients.entries()) {
      place = `${path}, clients[${index}]`;
      addClient(acl, row);
    }
  } catch (error) {
    throw new Error(`ACL file ${place}: ${(error as Error).message}`);
  }
  if (process.platform !== "win32" && statSync(path).mode & READABLE_BY_OTHERS) {
    log("WARNING", `ACL file ${path} holds credentials, yet its group or everyone can read it`);
  }
  return acl;
}
