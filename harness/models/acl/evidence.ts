/** What a reader is shown of a failed case: the calls that matter, the grants behind them, and the server's log. */
import type { Evidence } from "../../case.ts";
import { ADMIN, fileOf, rowsOf, type ServerConfig } from "../../drivers/mcp/config.ts";
import type { ServerProcess } from "../../drivers/mcp/process.ts";
import type { Profile } from "../../drivers/mcp/profile.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import type { Exchange } from "../../drivers/mcp/server.ts";

const LONGEST_TEXT = 240;
const LONGEST_TRACE = 24;
const LONGEST_FILE = 2000;
const MOST_GRANTS = 8;

export function shorten(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

export function traceLine({ server, client, request, args, reply }: Exchange): string {
  const sent = client === undefined ? request : `${client}: ${request} ${JSON.stringify(args)}`;
  const received = typeof reply === "number" ? `HTTP ${reply}` : `${reply.kind} ${reply.text}`;
  return [sent, received].map((text) => shorten(server.process.forReader(text))).join(" -> ");
}

/** A file that serves a whole matrix names hundreds of agents, of which one call concerns few. */
function grantLines(exchanges: Exchange[]): string[] {
  return exchanges.flatMap(({ server, client, args }) => {
    const row = rowsOf(server.process.config).find(({ client_id }) => client_id === client);
    if (!row || client === ADMIN) return [];
    const all = Object.entries(row.grants);
    if (all.length <= MOST_GRANTS) return `${client}: ${JSON.stringify(row.grants)}`;
    const named = all.filter(([agent]) => Object.values(args ?? {}).includes(agent));
    const shown = [...(named.length > 0 ? named : all.filter(([agent]) => agent !== "*").slice(0, 1))];
    const wildcard = all.filter(([agent]) => agent === "*");
    return `${client}: ${JSON.stringify(Object.fromEntries([...shown, ...wildcard]))} and more agents like the first`;
  });
}

export function fileNote(config: ServerConfig, profile: Profile): Pick<Evidence, "notes"> {
  if (!config.clients || config.aclPath) return {};
  const text = fileOf(config, profile);
  return text.length > LONGEST_FILE ? {} : { notes: { "ACL file": text } };
}

export function evidenceOf(process: ServerProcess | undefined, exchanges: Exchange[], faulty: Set<Reply>): Evidence {
  const isFaulty = ({ reply }: Exchange): boolean => typeof reply !== "number" && faulty.has(reply);
  const blamed = exchanges.filter(isFaulty);
  const essential = exchanges.filter((exchange) => isFaulty(exchange) || exchange.client === ADMIN);
  const long = exchanges.length > LONGEST_TRACE;
  const shown = (long && blamed.length > 0 ? (essential.length > LONGEST_TRACE ? blamed : essential) : exchanges).slice(
    -LONGEST_TRACE,
  );
  const source = blamed[0]?.server.process ?? process;
  return {
    grants: [...new Set(grantLines(blamed.length > 0 ? blamed : shown))].join("\n") || undefined,
    ...(shown.length > 0 && { trace: shown.map(traceLine) }),
    ...(source && {
      command: source.commandLine,
      stderr: source.forReader(source.log.tail(source.caseMark)),
      ...fileNote(source.config, source.profile),
    }),
  };
}
