/** Reads what an adapter sends, and says exactly how a line breaks the protocol. */
import { isUtf8 } from "node:buffer";
import { isJSONRPCRequest, isJSONRPCResponse, type JSONRPCRequest, type JSONRPCResponse } from "json-rpc-2.0";
import { MAX_DEPTH, MAX_LINE_BYTES } from "../../adapter/wire/protocol.ts";
import { AdapterFault } from "../../harness/errors.ts";

const [QUOTE, BACKSLASH, OPEN_ARRAY, OPEN_OBJECT, CLOSE_ARRAY, CLOSE_OBJECT] = Buffer.from('"\\[{]}');
const PREVIEW_BYTES = 120;

function broken(problem: string, line: Buffer): AdapterFault {
  const preview = JSON.stringify(line.toString("utf8", 0, PREVIEW_BYTES));
  return new AdapterFault(`the adapter sent ${problem}: ${preview}${line.length > PREVIEW_BYTES ? "…" : ""}`);
}

/** Looks at the bytes, so that a line is refused before anything is built from it. */
function nestsTooDeeply(line: Buffer): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < line.length && depth <= MAX_DEPTH; index++) {
    const byte = line[index];
    if (byte === QUOTE) inString = !inString;
    else if (inString) index += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
  }
  return depth > MAX_DEPTH;
}

export function checkLineLength(bytes: number): void {
  if (bytes <= MAX_LINE_BYTES) return;
  throw new AdapterFault(`the adapter sent a line longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB`);
}

export function parseMessage(line: Buffer): JSONRPCRequest | JSONRPCResponse {
  checkLineLength(line.length);
  if (line.length > MAX_DEPTH && nestsTooDeeply(line)) {
    throw broken(`a message nested deeper than the limit of ${MAX_DEPTH} levels`, line);
  }
  if (!isUtf8(line)) throw broken("a line that is not UTF-8", line);
  let message: unknown;
  try {
    message = JSON.parse(line.toString());
  } catch {
    throw broken("a line that is not JSON", line);
  }
  if (message !== null && (isJSONRPCResponse(message) || (isJSONRPCRequest(message) && message.id !== undefined))) {
    return message;
  }
  throw broken('a line without "jsonrpc":"2.0", an "id", and one of "method", "result" or "error"', line);
}
