import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Refusal } from "../../../adapter/target/profile.ts";

/** What came back from one tool call. */
export interface Reply {
  /**
   * `denied` is the guard's refusal, as the profile describes it, `refused` any other error of a schema or a handler, and `rejected` an
   * HTTP error.
   */
  kind: "answered" | "denied" | "refused" | "rejected";
  body: Record<string, unknown>;
  /** All of it, for finding canaries in. */
  text: string;
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The entries with these keys, at any depth. */
export function entriesIn(value: unknown, keys: string[]): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    keys.includes(key) ? [[key, inner]] : entriesIn(inner, keys),
  );
}

/** What a reply has that a refusal may be known by. */
interface Signs extends Pick<Refusal, "code" | "status"> {
  body: Record<string, unknown>;
  text: string;
}

function isDenial({ body, text, code, status }: Refusal, signs: Signs): boolean {
  const holds = ([key, value]: [string, unknown]): boolean =>
    entriesIn(signs.body, [key]).some(([, found]) => isDeepStrictEqual(found, value));
  const tests = [
    body && Object.entries(body).every(holds),
    text && signs.text.includes(text),
    code && signs.code === code,
    status && signs.status === status,
  ].filter((passed) => passed !== undefined);
  return tests.length > 0 && tests.every(Boolean);
}

export function replyOf({ content, structuredContent, isError }: CallToolResult, refusal: Refusal): Reply {
  const texts = content.map((item) => (item.type === "text" ? item.text : JSON.stringify(item)));
  if (structuredContent) texts.unshift(JSON.stringify(structuredContent));
  const text = texts.join("\n");
  // An MCP library may put words of its own before the JSON of an error.
  const bodies = texts.flatMap<Reply["body"]>(
    (each) => objectIn(each) ?? objectIn(isError ? each.replace(/^[^{]*/, "") : "") ?? [],
  );
  const denial = [...bodies, {}].find((body) => isDenial(refusal, { body, text }));
  const body: Reply["body"] = denial ?? bodies[0] ?? {};
  const failed = isError || body.ok === false || Boolean(body.error);
  return { kind: denial ? "denied" : failed ? "refused" : "answered", body, text };
}

/** `content` is the body of the HTTP reply. */
export function replyOfStatus(status: number, refusal: Refusal, content = ""): Reply {
  const body = objectIn(content) ?? {};
  if (refusal.status && isDenial(refusal, { body, text: content, status }))
    return { kind: "denied", body, text: `HTTP ${status} ${content}` };
  return { kind: status === 400 ? "refused" : "rejected", body: {}, text: `HTTP ${status}` };
}

export function replyOfRpcError(
  { code, message, data }: { code: number; message: string; data?: unknown },
  refusal: Refusal,
): Reply {
  const json = JSON.stringify(data) ?? "";
  const [body, text] = [objectIn(json) ?? {}, `JSON-RPC error ${code}: ${message} ${json}`.trimEnd()];
  // A profile that names only a body means a tool result.
  const denied = (refusal.code || refusal.text) && isDenial(refusal, { body, text, code });
  return { kind: denied ? "denied" : "refused", body, text };
}
