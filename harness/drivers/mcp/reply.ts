import type { CallToolResult } from "@modelcontextprotocol/client";

/** What came back from one tool call. */
export interface Reply {
  /**
   * `denied` is the guard's structured refusal, `refused` any other error of a schema or a handler, and `rejected` an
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

export function replyOf({ content, structuredContent, isError }: CallToolResult): Reply {
  const texts = content.map((item) => (item.type === "text" ? item.text : JSON.stringify(item)));
  if (structuredContent) texts.unshift(JSON.stringify(structuredContent));
  const bodies = texts.map(objectIn);
  const denial = bodies.find((body) => body?.error === "permission_denied");
  const body = denial ?? bodies.find(Boolean) ?? {};
  const failed = isError || body.ok === false || Boolean(body.error);
  return { kind: denial ? "denied" : failed ? "refused" : "answered", body, text: texts.join("\n") };
}

export function replyOfStatus(status: number): Reply {
  return { kind: status === 400 ? "refused" : "rejected", body: {}, text: `HTTP ${status}` };
}

export function replyOfRpcError(code: number, message: string): Reply {
  return { kind: "refused", body: {}, text: `JSON-RPC error ${code}: ${message}` };
}
