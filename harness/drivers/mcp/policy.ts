/** Writes rows of the design's ACL file in a server's own format. What is wrong on purpose stays wrong. */
import type { Policy } from "../../../adapter/target/profile.ts";
import { LEVELS } from "../../models/acl/model.ts";
import { wordFor } from "./profile.ts";
import { filled } from "./template.ts";

const FILE = { clients: "{clients}" };
const CLIENT = { client_id: "{client}", token: "{token}", grants: "{grants}", per_subject: "{perSubject}" };

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether the clients are a map, in which no row can lack an ID or repeat one. */
export function isKeyedByClient(policy: Policy = {}): boolean {
  return "{client}" in (policy.client ?? {});
}

/** How a token refers to a variable. */
export function referenceTo(name: string, policy: Policy = {}): string {
  return filled(policy.variable ?? `\${{name}}`, { name });
}

/** The variable that a token in the design's own format refers to. */
export function variableIn(token: unknown): string | undefined {
  return /^\$\{(\w+)\}$/.exec(String(token))?.[1];
}

function levelIn(policy: Policy, level: unknown): unknown {
  if (LEVELS.some((known) => known === level)) return wordFor({ policy }, level as string);
  // A word that is wrong in the design, such as `write`, may be one of this server's.
  return Object.values(policy.levels ?? {}).some((word) => word === level) ? `no-such-${level}` : level;
}

function grantsIn(policy: Policy, grants: unknown): unknown {
  if (!isObject(grants)) return grants;
  const pairs = Object.entries(grants).map(([agent, level]) => [agent, levelIn(policy, level)]);
  return policy.grant
    ? pairs.map(([agent, level]) => filled(policy.grant, { agent, level }))
    : Object.fromEntries(pairs);
}

function clientIn(policy: Policy, row: unknown): unknown {
  if (!isObject(row)) return isKeyedByClient(policy) ? { [String(row)]: row } : row;
  const variable = variableIn(row.token);
  return filled(policy.client ?? CLIENT, {
    client: row.client_id === "local" ? wordFor({ policy }, "local") : row.client_id,
    token: variable ? referenceTo(variable, policy) : row.token,
    grants: grantsIn(policy, row.grants),
    perSubject: row.per_subject,
  });
}

/** TOML with inline tables. It has no null, so a key with that value is left out. */
function tomlOf(value: unknown, top = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => tomlOf(item)).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).flatMap(([key, inner]) =>
    inner === undefined || inner === null ? [] : `${JSON.stringify(key)} = ${tomlOf(inner)}`,
  );
  return top ? `${pairs.join("\n")}\n` : `{ ${pairs.join(", ")} }`;
}

/** One client to a line. */
function jsonOf(file: unknown, clients: unknown): string {
  const lines = Array.isArray(clients) && `[\n${clients.map((row) => `  ${JSON.stringify(row)}`).join(",\n")}\n]`;
  return `${JSON.stringify(file).replace('"{clients}"', () => lines || JSON.stringify(clients))}\n`;
}

export function policyText(rows: unknown, policy: Policy = {}): string {
  const list = Array.isArray(rows) ? rows.map((row) => clientIn(policy, row)) : undefined;
  const clients = list && isKeyedByClient(policy) ? Object.assign({}, ...list) : (list ?? rows);
  const { format = "json", file = FILE } = policy;
  // JSON is valid YAML.
  return format === "toml" ? tomlOf(filled(file, { clients }), true) : jsonOf(file, clients);
}
