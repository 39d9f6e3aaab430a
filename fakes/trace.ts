/** Host calls as one line each, for matching and for reading. */
import type { Value } from "../adapter/data.ts";
import { fromHex } from "./bytes.ts";
import type { Call } from "./host.ts";
import { showValue } from "./values.ts";

const LONGEST_TEXT = 200;

function shorten(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}… (${text.length} characters)` : text;
}

function showBytes(bytes: string): string {
  return JSON.stringify(fromHex(bytes).toString());
}

/** A component that holds a separator is quoted, so that `["a/b"]` never reads as `["a", "b"]`. */
function showPath(handle: string, path: string[]): string {
  const components = path.map((component) => (/^$|[/\0]/.test(component) ? JSON.stringify(component) : component));
  return [`@${fakeName(handle)}`, ...components].join("/");
}

/** A fake's name without the `#n` that tells apart those of one name. */
export function fakeName(handle: string): string {
  return handle.replace(/#\d+$/, "");
}

function details(call: Call): (string | false)[] {
  switch (call.method) {
    case "stdout.write":
    case "file.write":
      return [showBytes(call.params.bytes)];
    case "dir.openFile": {
      const { target, path, request } = call.params;
      return [showPath(target, path), request.kind, "mode" in request && request.mode];
    }
    case "dir.createDir":
    case "dir.list":
      return [showPath(call.params.target, call.params.path)];
    case "dir.metadata":
      return [showPath(call.params.target, call.params.path), call.params.followFinal ? "follow" : "no-follow"];
    case "dir.remove":
      return [showPath(call.params.target, call.params.path), call.params.kind];
    case "dir.rename": {
      const { target, from, toDirectory, to, replace } = call.params;
      return [showPath(target, from), showPath(toDirectory, to), replace ? "replace" : "no-replace"];
    }
    case "resolver.resolve":
      return [call.params.specifier, `from ${call.params.importer ?? "the root"}`];
    case "function.call":
      return [call.params.target, `(${call.params.arguments.map(showValue).join(", ")})`];
    case "audit.submit":
      return call.params.events.map(({ sequence, event }) => `${sequence}:${event.name}`);
    case "order.report":
      return [
        call.params.order,
        call.params.stop?.kind ?? call.params.refused?.kind ?? call.params.finished?.outcome.kind ?? "ok",
      ];
    case "source.readChunk":
    case "waker.wake":
    case "ticket.cancel":
      return [fakeName(call.params.target)];
    case "clock.now":
    case "stdin.readLine":
    case "stdout.flush":
    case "file.readToEnd":
    case "file.metadata":
      return [];
  }
}

/** What the engine asked for, such as `dir.openFile @data/a.txt Upsert Append`. */
export function showRequest(call: Call): string {
  return [call.method, ...details(call)].filter(Boolean).join(" ");
}

function showReply({ reply }: Call): string {
  if (reply.status === "control") return reply.stop.kind;
  if (reply.status === "hostError") return `hostError ${reply.error.code}`;
  if (reply.status !== "ok") return reply.status;
  const { value } = reply;
  if ("bytes" in value && value.bytes !== null) return showBytes(value.bytes.slice(0, 4 * LONGEST_TEXT));
  if ("type" in value) return showValue(value as Value);
  return Object.keys(value).length === 0 ? "ok" : JSON.stringify(value);
}

/** The request, its limit, the reply and any orders. */
export function showCall(call: Call): string {
  const limit =
    "maxBytes" in call.params && call.params.maxBytes !== null ? ` (at most ${call.params.maxBytes} bytes)` : "";
  const orders = call.reply.orders?.map(({ order }) => `, ${order}`).join("") ?? "";
  return `${shorten(showRequest(call))}${limit} -> ${shorten(showReply(call))}${orders}`;
}
