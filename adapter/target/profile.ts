/** What sets one MCP server apart from another, apart from its tools. */
import * as z from "zod";

/** What a server may do without. The cases about a feature that it lacks are not applicable. */
export const FEATURES = [
  "stdio",
  "legacy-mode",
  "export",
  "per_subject",
  "null-tokens",
  "token-variables",
  "file-mode-warning",
  "denial-log",
  "annotations",
] as const;

/** The parts that tools play in the cases which are not about one tool. */
export const ROLES = ["read", "list", "write", "sweep", "copy", "move", "status", "global"] as const;

const Settings = z.array(z.string().min(1));

export const Policy = z.strictObject({
  format: z.enum(["json", "yaml", "toml"]).optional().describe("Default: json."),
  file: z.json().optional().describe("The whole file, with {clients}. Default: { clients: '{clients}' }."),
  client: z
    .record(z.string(), z.json())
    .optional()
    .describe(
      "One client, with {client}, {token}, {grants} and {perSubject}. With {client} as its key, they form a map.",
    ),
  grant: z
    .json()
    .optional()
    .describe("One grant, with {agent} and {level}, if {grants} is a list. Default: a map from agent to level."),
  levels: z
    .strictObject({ none: z.string(), read: z.string(), "read-write": z.string() })
    .partial()
    .optional()
    .describe("The server's own words for the levels."),
  local: z.string().min(1).optional().describe("The client that a stdio caller is. Default: local."),
  variable: z
    .string()
    .optional()
    .describe("How a token refers to the variable {name}. Default: $ and {name} in braces."),
});

export const Refusal = z.strictObject({
  body: z.record(z.string(), z.json()).optional().describe("The JSON of the result has these values, at any depth."),
  text: z.string().min(1).optional().describe("The result or the error holds this text."),
  code: z.int().optional().describe("It is a JSON-RPC error with this code."),
  status: z.int().min(402).max(499).optional().describe("It is an HTTP error with this status."),
  fields: z
    .record(z.string(), z.json())
    .optional()
    .describe("What else its JSON holds, with {tool}, {agent}, {level} and {client}."),
  detail: z.string().optional().describe("The key that explains a denial which those fields do not."),
});

export const AclProfile = z.strictObject({
  settings: Settings.optional().describe(
    "Each is NAME=value for a variable, or else arguments. They may hold {database}, {databaseFolder}, {policy}, {host}, " +
      "{port}, {log}, {folder}, {exportDir}, {legacyToken} and {unauthenticated}. Without this key, the profile " +
      "changes only the keys that it gives of CPersona's.",
  ),
  http: Settings.optional().describe("More settings, for a start that serves HTTP."),
  stdio: Settings.optional().describe("More settings, for a start that serves stdio."),
  endpoint: z.string().startsWith("/").optional().describe("The path at which it serves MCP. Default: /mcp."),
  databaseName: z
    .string()
    .regex(/^\w[\w.-]*$/)
    .optional()
    .describe("The name of the file that {database} stands for, in {databaseFolder}."),
  log: z.string().min(1).optional().describe("A file that it logs to, if that is no *.log in the scratch folder."),
  policy: Policy.optional().describe("How to write the file at {policy}."),
  refusal: Refusal.optional().describe("How the guard refuses a call. All of body, text, code and status must match."),
  lacks: z.array(z.enum(FEATURES)).optional(),
  roles: z.partialRecord(z.enum(ROLES), z.string()).optional().describe("Default: picked from the tools."),
  otherPlaces: z
    .array(z.string())
    .optional()
    .describe("Variables that name other places where it writes. They are unset, and may not lead out of scratch."),
  storedText: z
    .array(z.string())
    .optional()
    .describe("The keys under which replies show stored text. Default: the fields of the witnesses."),
});

export type AclProfile = z.infer<typeof AclProfile>;
export type Policy = z.infer<typeof Policy>;
export type Refusal = z.infer<typeof Refusal>;
export type Feature = (typeof FEATURES)[number];
export type Role = (typeof ROLES)[number];
