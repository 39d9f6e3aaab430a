import { isAbsolute, sep } from "node:path";
import type { Task } from "../execution/task.ts";
import { countOccurrences, totalBytes } from "../values/text.ts";
import type { Value } from "../values/value.ts";
import { ANY_NUMBER, type Builtin, type BuiltinCall, exactly } from "./builtin.ts";
import { formatTime } from "./time.ts";

/** An empty separator stands between all code points, and at both ends. */
function piecesOf(text: string, separator: string): string[] {
  return separator === "" ? ["", ...text, ""] : text.split(separator);
}

function countPieces(text: string, separator: string): number {
  return separator === "" ? piecesOf(text, separator).length : countOccurrences(text, separator) + 1;
}

function* split(call: BuiltinCall): Task<Value> {
  const [{ text, bytes }, separator] = [call.str(0), call.str(1).text];
  yield* call.fuel.text(bytes);
  return yield* call.allocator.strings(countPieces(text, separator), () => piecesOf(text, separator));
}

function* join(call: BuiltinCall): Task<Value> {
  const [{ items }, separator] = [call.list(0), call.str(1).text];
  yield* call.fuel.elements(items.length);
  return yield* call.allocator.printed(items, separator);
}

function* replace(call: BuiltinCall): Task<Value> {
  const [subject, old, fresh] = [call.str(0), call.str(1), call.str(2)];
  yield* call.fuel.text(subject.bytes);
  const bytes = subject.bytes + (countPieces(subject.text, old.text) - 1) * (fresh.bytes - old.bytes);
  return yield* call.allocator.string(bytes, () => piecesOf(subject.text, old.text).join(fresh.text));
}

function* transform(call: BuiltinCall, change: (text: string) => string): Task<Value> {
  const { text, bytes } = call.str(0);
  yield* call.fuel.text(bytes);
  return yield* call.allocator.copyOf(change(text));
}

function* hasAffix(call: BuiltinCall, test: "startsWith" | "endsWith"): Task<Value> {
  const [subject, affix] = [call.str(0), call.str(1)];
  yield* call.fuel.text(affix.bytes);
  return subject.text[test](affix.text);
}

/** An absolute part starts the path afresh. Nothing is normalised, so a `..` is still there to be refused. */
function pathJoin(call: BuiltinCall): Task<Value> {
  let pieces: string[] = [];
  for (const part of call.args.map((_, index) => call.str(index).text)) {
    const last = pieces.at(-1);
    if (isAbsolute(part)) pieces = [];
    else if (last && !last.endsWith(sep) && !last.endsWith("/")) pieces.push(sep);
    if (part !== "") pieces.push(part);
  }
  const bytes = totalBytes(pieces);
  return call.allocator.string(bytes, () => pieces.join(""));
}

function* formatTimeCall(call: BuiltinCall): Task<Value> {
  const [seconds, format] = [call.int(0), call.str(1)];
  yield* call.fuel.text(format.bytes);
  return yield* call.allocator.copyOf(formatTime(seconds, format.text));
}

export const TEXT_BUILTINS: Builtin[] = [
  { name: "split", arity: exactly(2), summary: "The pieces between the separators.", run: split },
  { name: "join", arity: exactly(2), summary: "A List's printed elements with a separator between.", run: join },
  {
    name: "trim",
    arity: exactly(1),
    summary: "The text without white space at its ends.",
    run: (call) => transform(call, (text) => text.trim()),
  },
  {
    name: "upper",
    arity: exactly(1),
    summary: "The text in upper case.",
    run: (call) => transform(call, (text) => text.toUpperCase()),
  },
  {
    name: "lower",
    arity: exactly(1),
    summary: "The text in lower case.",
    run: (call) => transform(call, (text) => text.toLowerCase()),
  },
  { name: "replace", arity: exactly(3), summary: "The text with every occurrence replaced.", run: replace },
  {
    name: "starts_with",
    arity: exactly(2),
    summary: "Whether the text has the prefix.",
    run: (call) => hasAffix(call, "startsWith"),
  },
  {
    name: "ends_with",
    arity: exactly(2),
    summary: "Whether the text has the suffix.",
    run: (call) => hasAffix(call, "endsWith"),
  },
  {
    name: "format_time",
    arity: exactly(2),
    summary: "Unix seconds as UTC text, by `%Y %m %d %H %M %S`.",
    run: formatTimeCall,
  },
  { name: "path_join", arity: ANY_NUMBER, summary: "Strs joined as a path of this OS, with no I/O.", run: pathJoin },
];
