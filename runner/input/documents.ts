/** Reads the YAML and JSON files that people write: targets, case tables, baselines and results. */
import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import stripJsonComments from "strip-json-comments";
import type { Document } from "yaml";
import type { z } from "zod";
import { CannotRun } from "../../harness/errors.ts";
import { describeIssue } from "../../harness/schema-issues.ts";
import { checkIsFile } from "./modules.ts";
import { MOST_DEPTH, PROTO_KEY, TOO_DEEP, yamlData } from "./yaml-data.ts";

const MIB = 2 ** 20;
/** YAML takes far longer to parse, and results are JSON. */
const MOST_BYTES = { json: 256 * MIB, yaml: 16 * MIB };

export function isJson(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

type Format = keyof typeof MOST_BYTES;

function formatOf(path: string): Format {
  return isJson(path) ? "json" : "yaml";
}

export function readText(path: string, format: Format = formatOf(path)): string {
  const limit = MOST_BYTES[format];
  checkIsFile(path);
  try {
    if (statSync(path).size > limit) throw new Error(`it is larger than ${limit / MIB} MiB`);
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw new CannotRun(`cannot read ${path}: ${(error as Error).message}`);
  }
}

/** With its comments, for a file that will be written back. */
export async function parseYaml(text: string, path: string): Promise<Document> {
  const { LineCounter, parseDocument } = await import("yaml");
  const lineCounter = new LineCounter();
  // `dataOf` finds repeated keys, and in linear time.
  const options = { merge: true, uniqueKeys: false, resolveKnownTags: false, prettyErrors: false, lineCounter };
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), options);
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (!error) return document;
  const { line, col } = lineCounter.linePos(error.pos[0]);
  const cause = error.code === "MULTIPLE_DOCS" ? "a file holds one YAML document, and a second begins" : error.message;
  throw new CannotRun(`${path}: ${cause} at line ${line}, column ${col}`);
}

/** A file that a person wrote, of which no key may be lost. */
export async function readDocument(path: string): Promise<unknown> {
  return isJson(path) ? readJson(path, checkKeys) : dataOf(await parseYaml(readText(path), path), path);
}

export function readJson(path: string, checkText?: (json: string) => void): unknown {
  const text = readText(path, "json");
  return checked(path, () => {
    const json = stripJsonComments(text, { trailingCommas: true });
    const data = JSON.parse(json);
    checkDepth(data, 0);
    checkText?.(json);
    return data;
  });
}

export function dataOf(document: Document, path: string): unknown {
  return checked(path, () => yamlData(document));
}

function checked(path: string, parse: () => unknown): unknown {
  try {
    return parse();
  } catch (error) {
    throw new CannotRun(`${path}: ${(error as Error).message.replace(/\s+/g, " ")}`);
  }
}

function checkDepth(data: unknown, depth: number): void {
  if (typeof data !== "object" || data === null) return;
  if (depth === MOST_DEPTH) throw new Error(TOO_DEEP);
  for (const member of Object.values(data)) checkDepth(member, depth + 1);
}

/** `JSON.parse` drops the first of two equal keys, and zod drops `__proto__`. The text is known to be valid. */
function checkKeys(json: string): void {
  const open: Set<string>[] = [];
  for (const { 0: token, 1: quoted, 2: colon, index } of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    if (!quoted || !colon) continue;
    const key: string = quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
    const mistake = key === "__proto__" ? PROTO_KEY : open.at(-1)?.has(key) && `the key ${key} is not unique`;
    if (mistake) throw new Error(`${mistake} at line ${json.slice(0, index).split("\n").length}`);
    open.at(-1)?.add(key);
  }
}

/** A mistake is reported with the file and the key. */
export function parseAs<T>(schema: z.ZodType<T>, data: unknown, path: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new CannotRun(`${path}: ${parsed.error.issues.slice(0, 3).map(describeIssue).join("; ")}`);
}
