import { isDeepStrictEqual } from "node:util";
import type { Refusal } from "../../../adapter/target/profile.ts";
import type { Heard } from "./channels.ts";
import { asObject, isObject, type JsonObject, parseJson } from "./json.ts";

/** What came back from one tool call. */
export interface Reply {
  /**
   * `denied` is the guard's refusal, as the profile describes it, `refused` any other error of a schema or a handler,
   * and `rejected` an HTTP error or what is no result at all.
   */
  kind: "answered" | "denied" | "refused" | "rejected";
  body: Record<string, unknown>;
  /** All of it, for finding canaries in. */
  text: string;
}

function objectIn(text: string): JsonObject | undefined {
  const value = parseJson(text);
  return typeof value === "object" && value !== null ? (value as JsonObject) : undefined;
}

/** The entries with these keys, at any depth. */
export function entriesIn(value: unknown, keys: string[]): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    keys.includes(key) ? [[key, inner]] : entriesIn(inner, keys),
  );
}

/** Whether each of these keys has that value somewhere in the body. */
export function holdsAll(body: unknown, values: Record<string, unknown>): boolean {
  return Object.entries(values).every(([key, value]) =>
    entriesIn(body, [key]).some(([, found]) => isDeepStrictEqual(found, value)),
  );
}

/** What a reply has that a refusal may be known by. */
interface Signs extends Pick<Refusal, "code" | "status"> {
  body: Record<string, unknown>;
  text: string;
}

function isDenial({ body, text, code, status }: Refusal, signs: Signs): boolean {
  const tests = [
    body && holdsAll(signs.body, body),
    text && signs.text.includes(text),
    code && signs.code === code,
    status && signs.status === status,
  ].filter((passed) => passed !== undefined);
  return tests.length > 0 && tests.every(Boolean);
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function replyOf(result: JsonObject, refusal: Refusal): Reply {
  const { content, structuredContent, isError, resultType = "complete", ...others } = result;
  const texts = [content ?? []].flat().map((item) => textOf(asObject(item).text ?? item));
  if (structuredContent) texts.unshift(JSON.stringify(structuredContent));
  const text = texts.join("\n");
  // An MCP library may put words of its own before the JSON of an error.
  const bodies = texts.flatMap<Reply["body"]>(
    (each) => objectIn(each) ?? objectIn(isError ? each.replace(/^[^{]*/, "") : "") ?? [],
  );
  const denial = [...bodies, {}].find((body) => isDenial(refusal, { body, text }));
  const body: Reply["body"] = denial ?? bodies[0] ?? {};
  const failed = isError || resultType !== "complete" || body.ok === false || Boolean(body.error);
  const whole = Object.keys(others).length > 0 ? `${text}\n${JSON.stringify(others)}` : text;
  return { kind: denial ? "denied" : failed ? "refused" : "answered", body, text: whole };
}

/** `content` is the body of the HTTP reply. */
function replyOfStatus(status: number, refusal: Refusal, content: string, code?: number): Reply {
  const body = objectIn(content) ?? {};
  const text = status === 401 ? "HTTP 401" : `HTTP ${status} ${content}`.trimEnd();
  if (refusal.status && isDenial(refusal, { body, text: content, status, code })) return { kind: "denied", body, text };
  return { kind: status === 400 ? "refused" : "rejected", body: {}, text };
}

function codeOf(error: unknown): number | undefined {
  const { code } = asObject(error);
  return typeof code === "number" ? code : undefined;
}

function replyOfRpcError(error: unknown, refusal: Refusal): Reply {
  const { message = error, data } = asObject(error);
  const code = codeOf(error);
  const json = JSON.stringify(data) ?? "";
  const [body, text] = [objectIn(json) ?? {}, `JSON-RPC error ${code}: ${textOf(message)} ${json}`.trimEnd()];
  // A profile that names only a body means a tool result.
  const denied = (refusal.code || refusal.text) && isDenial(refusal, { body, text, code });
  return { kind: denied ? "denied" : "refused", body, text };
}

function replyOfResponse({ status = 200, responses: [response], text }: Heard, refusal: Refusal): Reply {
  const { error, result } = response ?? {};
  if (status >= 300) {
    // What turns a request away at the HTTP level may not have read its ID.
    const reply = replyOfStatus(status, refusal, text, codeOf(error ?? objectIn(text)?.error));
    // The newest revision gives some JSON-RPC errors a status of their own.
    if (!error || reply.kind === "denied" || [401, 403].includes(status)) return reply;
  }
  if (error) return replyOfRpcError(error, refusal);
  return isObject(result) ? replyOf(result, refusal) : { kind: "rejected", body: {}, text: `no result in: ${text}` };
}

/** Nothing is assumed of the reply's shape, and no output schema is applied: a denial would break it. */
export function replyOfCall(heard: Heard, refusal: Refusal): Reply {
  // Where the answer comes down a stream, as over stdio, the other signs must tell.
  const reply = replyOfResponse(heard, heard.status ? refusal : { ...refusal, status: undefined });
  return heard.notices?.length ? { ...reply, text: `${reply.text}\n${JSON.stringify(heard.notices)}` } : reply;
}

/** For any other method, and for a batch. Its text is written anew, since a server may escape any character. */
export function replyOfRequest({ status = 200, responses, notices = [], text: sent }: Heard): Reply {
  const messages = [...responses, ...notices];
  const said = responses.length > 0 ? JSON.stringify(messages.length > 1 ? messages : messages[0]) : sent;
  if (status >= 300) return { kind: "rejected", body: {}, text: `HTTP ${status} ${said}`.trimEnd() };
  const result = responses[0]?.result;
  return { kind: isObject(result) ? "answered" : "refused", body: asObject(result), text: said };
}
