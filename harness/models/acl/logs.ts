/** Checks of a server's log. No format or wording is specified, so they look only at levels, values and differences. */

import type { ServerConfig } from "../../drivers/mcp/config.ts";
import type { ServerProcess } from "../../drivers/mcp/process.ts";
import { wordFor } from "../../drivers/mcp/profile.ts";
import type { AclSession } from "./session.ts";

type Level = "WARN" | "ERROR";

const LABEL = "(TRACE|DEBUG|INFO|WARN|ERROR|CRITICAL|FATAL)(?:ING)?";
const LABEL_STYLES = [
  new RegExp(`(?:level|severity)(?:name)?\\W{1,4}${LABEL}\\b`, "i"),
  new RegExp(`\\b${LABEL}\\b`),
  /\b(warn)(?:ing)?\b/i,
  new RegExp(`(?:^|[\\s[])${LABEL}(?:\\]|:\\s)`, "i"),
];

/** A line that shows no level could be at any. */
export function mayBeAt(level: Level, line: string): boolean {
  const text = line.replace(/error\W+permission_denied/i, "");
  const label = LABEL_STYLES.map((style) => style.exec(text)?.[1]?.toUpperCase()).find(Boolean);
  if (label === undefined) return line.trim() !== "";
  return label === level || (level === "ERROR" && (label === "CRITICAL" || label === "FATAL"));
}

/** `calls` make the server log these values at this level. A logger may wrap its lines, so they are read as one text. */
export async function expectLogged(
  session: AclSession,
  level: Level,
  values: string[],
  calls: () => Promise<unknown>,
): Promise<void> {
  const { log } = session.server.process;
  const { mark } = log;
  await calls();
  // The word for read may be part of the one for read-write.
  const [read, write] = [wordFor(session.profile, "read"), wordFor(session.profile, "read-write")];
  const holds = (text: string, value: string): boolean =>
    (value === read && write.includes(read) ? text.replaceAll(write, "") : text).includes(value);
  const logged = (lines: string[]): boolean => {
    const text = lines.filter((line) => mayBeAt(level, line)).join("\n");
    return text !== "" && values.every((value) => holds(text, value));
  };
  if (await log.shows(logged, mark)) return;
  const holding = values.length > 0 ? ` with ${values.join(", ")}` : "";
  session.fail("log", `a log entry at ${level === "WARN" ? "WARNING" : level}${holding}`, "none");
}

/** A line without its times, ports, identifiers and paths. */
function gist(process: ServerProcess, line: string): string {
  return process.forReader(line).replace(/[\da-f-]*\d[\da-f-]*/gi, "0");
}

/** A server that has only just started has printed a warning that one with the `quiet` configuration does not. */
export async function expectWarning(session: AclSession, quiet: ServerConfig, about: string): Promise<void> {
  const { server } = session;
  const { process } = server;
  const usual = (await session.shared(quiet)).process;
  session.use(server);
  const known = new Set(usual.log.since().map((line) => gist(usual, line)));
  const isNewWarning = (line: string): boolean =>
    (mayBeAt("WARN", line) || mayBeAt("ERROR", line)) && !known.has(gist(process, line));
  if (await process.log.shows((lines) => lines.some(isNewWarning))) return;
  session.fail("log", `a warning at start-up that ${about}`, "no warning that an ordinary start does not print too");
}
