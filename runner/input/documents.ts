/** Reads the YAML and JSON files that people write: targets, case tables, baselines and results. */
import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import stripJsonComments from "strip-json-comments";
import type { Document } from "yaml";
import type { z } from "zod";
import { CannotRun } from "../../suites/errors.ts";
import { describeIssue } from "../../suites/schema-issues.ts";

const MIB = 2 ** 20;
/** YAML takes far longer to parse, and results are JSON. */
const MOST_BYTES = { json: 256 * MIB, yaml: 16 * MIB };
const MOST_DEPTH = 100;
const MOST_ALIAS_USES = 100_000;

export function isJson(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

type Format = keyof typeof MOST_BYTES;

function formatOf(path: string): Format {
  return isJson(path) ? "json" : "yaml";
}

export function readText(path: string, format: Format = formatOf(path)): string {
  const limit = MOST_BYTES[format];
  try {
    if (statSync(path).size > limit) throw new Error(`it is larger than ${limit / MIB} MiB`);
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new CannotRun(`cannot read ${path}: ${code === "ENOENT" ? "there is no such file" : message}`);
  }
}

/** With its comments, for a file that will be written back. */
export async function parseYaml(text: string, path: string): Promise<Document> {
  const { parseDocument } = await import("yaml");
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true });
  const [error] = document.errors;
  if (error) throw new CannotRun(`${path}: ${error.message.split("\n")[0]?.replace(/:$/, "")}`);
  return document;
}

export async function readDocument(path: string, format: Format = formatOf(path)): Promise<unknown> {
  const text = readText(path, format);
  if (format === "json") return checked(path, () => JSON.parse(stripJsonComments(text, { trailingCommas: true })));
  return dataOf(await parseYaml(text, path), path);
}

export function dataOf(document: Document, path: string): unknown {
  return checked(path, () => document.toJS({ maxAliasCount: MOST_ALIAS_USES }));
}

function checked(path: string, parse: () => unknown): unknown {
  try {
    const data = parse();
    checkDepth(data, 0);
    return data;
  } catch (error) {
    throw new CannotRun(`${path}: ${(error as Error).message.replace(/\s+/g, " ")}`);
  }
}

function checkDepth(data: unknown, depth: number): void {
  if (typeof data !== "object" || data === null) return;
  if (depth === MOST_DEPTH) throw new Error(`it is nested more than ${MOST_DEPTH} levels deep`);
  for (const member of Object.values(data)) checkDepth(member, depth + 1);
}

/** A mistake is reported with the file and the key. */
export function parseAs<T>(schema: z.ZodType<T>, data: unknown, path: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new CannotRun(`${path}: ${parsed.error.issues.slice(0, 3).map(describeIssue).join("; ")}`);
}
