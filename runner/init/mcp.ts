/** Drafts the target file of an MCP server. The server is asked for its list of tools, and no tool is called. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tool } from "@modelcontextprotocol/client";
import { type Document, isCollection, parseDocument, visit } from "yaml";
import { AclTarget, type AclTool } from "../../adapter/target/acl.ts";
import type { LoadedTarget } from "../../harness/case.ts";
import { LOCAL } from "../../harness/drivers/mcp/config.ts";
import { launch } from "../../harness/drivers/mcp/launch.ts";
import { profileOf } from "../../harness/drivers/mcp/profile.ts";
import { type AclServer, ServerLost } from "../../harness/drivers/mcp/server.ts";
import { allSettingsOf, isVariable } from "../../harness/drivers/mcp/settings.ts";
import { placeholdersIn } from "../../harness/drivers/mcp/template.ts";
import { CannotRun } from "../../harness/errors.ts";
import { commandWords } from "../../harness/process/command.ts";
import { joinWords } from "../../harness/process/words.ts";
import { visible } from "../../reports/text.ts";
import { parseAs } from "../input/documents.ts";
import { settingsOf } from "../options.ts";
import { draftRows } from "./tool-rows.ts";

const LIMIT_MS = 20_000;
const FORMAT = { lineWidth: 120, flowCollectionPadding: true };

export interface Draft {
  text: string;
  /** What to do next. */
  advice: string[];
}

interface Parts {
  command: string[];
  settings: string[];
  http: string[];
}

/** A word with a placeholder is a setting, with the option before it. So is a variable before the program. */
async function partsOf(line: string): Promise<Parts> {
  const parts: Parts = { command: [], settings: [], http: [] };
  for (const word of await commandWords(line)) {
    const names = placeholdersIn(word);
    const list = names.includes("port") || names.includes("host") ? parts.http : parts.settings;
    if (parts.command.length === 0 && isVariable(word)) list.push(word);
    else if (names.length === 0) parts.command.push(word);
    else {
      const option = !word.startsWith("-") && parts.command.at(-1)?.startsWith("-") ? parts.command.splice(-1) : [];
      list.push([...option, /[\s'"\\]/.test(word) ? joinWords([word]) : word].join(" "));
    }
  }
  if (parts.command.length === 0) throw new CannotRun("--mcp names no program");
  return parts;
}

/** The server's tools, or why it gave none. */
async function toolsOf(acl: AclTarget, callerFolder: string): Promise<Tool[] | string> {
  const profile = profileOf(acl);
  const stdio = profile.builtIn || !placeholdersIn(allSettingsOf(profile)).includes("port");
  const config = { name: "init", stdio, clients: stdio ? [{ client_id: LOCAL, grants: {} }] : [], listOnly: true };
  const definition = { acl: { startTimeoutMs: LIMIT_MS, ...acl, tools: [] } };
  const target: LoadedTarget = {
    definition,
    folder: callerFolder,
    callerFolder,
    callerEnv: settingsOf({}).callerEnv,
    facts: {},
    embedding: () => Promise.reject(new Error("there is no engine")),
  };
  const scratch = mkdtempSync(join(tmpdir(), "capconf-init-"));
  let server: AclServer | undefined;
  try {
    server = await launch(target, config, scratch, { requestLimitMs: LIMIT_MS, heartbeat() {}, record() {} });
    return await server.tools();
  } catch (error) {
    if (!(error instanceof ServerLost)) throw error;
    return visible(error.process.forReader(`${error.message}\n${error.process.log.tail()}`.trimEnd()));
  } finally {
    await server?.stop();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function profileText({ settings, http }: Parts): string {
  const list = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;
  return `  profile:
    # Each setting is NAME=value, or arguments. They must hold {database} and {policy}, as in
    # ["MY_DB={database}", "--policy {policy}"], and \`http\` must hold {port}.
    settings: ${list(settings)}
    http: ${list(http)}
    # The settings for serving stdio. If it cannot, delete this line and add stdio to \`lacks\`.
    stdio: []
    endpoint: /mcp
    # How to write the file at {policy}. Change the names to yours.
    policy:
      format: json
      file: { clients: "{clients}" }
      client: { client_id: "{client}", token: "{token}", grants: "{grants}" }
      levels: { none: none, read: read, read-write: read-write }
    # How a refused call is known: by its JSON \`body\`, its \`text\`, a JSON-RPC \`code\` or an HTTP \`status\`.
    refusal:
      body: { error: permission_denied }
    # What is listed here is not tested, so take out each that it has. Also possible: stdio, annotations.
    lacks: [legacy-mode, export, per_subject, null-tokens, token-variables, file-mode-warning, denial-log]
`;
}

/** Each row is a block, in which each call and each map of arguments has one line. */
function addRows(document: Document, rows: AclTool[]): void {
  const node = document.createNode(rows, { aliasDuplicateObjects: false });
  visit(node, {
    Map(_, map, path) {
      map.flow = path.filter(isCollection).length > 1;
    },
  });
  node.commentBefore =
    " These rows are guesses. The kit calls no tool while its row says `draft: true`.\n" +
    " Check a row, then delete that line: the kit will then call the tool with every grant.";
  document.setIn(["acl", "tools"], node);
}

/** `existing` is the text of a target file, which gets rows if it has none. */
export async function draftTarget(line: string, existing: string | undefined, name: string): Promise<Draft> {
  const parts = await partsOf(line);
  const head = `# Reference: docs/describe-a-server.md in the capconf package.\nacl:\n  command: ${JSON.stringify(joinWords(parts.command))}\n`;
  let document = parseDocument(existing ?? head + profileText(parts), { merge: true });
  if (document.errors.length > 0 || !document.has("acl"))
    throw new CannotRun(`${name} is there, and describes no MCP server`);
  const acl = parseAs(AclTarget, document.toJS().acl, `${name}: acl`);
  if (acl.tools) return { text: existing ?? "", advice: [`${name} has its tools already.`] };

  // With no setting given, it may be CPersona, which must get its scratch database.
  const bare = acl.profile?.settings?.length === 0 && !acl.profile.http?.length;
  const listed = await toolsOf(bare ? { ...acl, profile: undefined } : acl, process.cwd());
  if (typeof listed === "string") {
    const again = `Correct \`profile\` in ${name}, and run this command again to add the tools.`;
    return {
      text: existing ?? document.toString(FORMAT),
      advice: [`The server did not list its tools: ${listed}`, "", again],
    };
  }

  const builtIn = profileOf().tools.map((tool) => tool.name);
  const isCPersona =
    (bare || !acl.profile?.settings) &&
    listed.filter((tool) => builtIn.includes(tool.name)).length > builtIn.length / 2;
  if (isCPersona && existing === undefined) document = parseDocument(head);
  const rows = draftRows(listed).filter((row) => !isCPersona || !builtIn.includes(row.name));
  if (rows.length > 0) addRows(document, rows);
  const review = `Check ${isCPersona ? "" : "`profile` and "}each row in ${name}. No tool is called until you delete its \`draft: true\`.`;
  return { text: document.toString(FORMAT), advice: rows.length > 0 ? [review] : [] };
}
