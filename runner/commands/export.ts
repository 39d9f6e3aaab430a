import { statSync } from "node:fs";
import { join } from "node:path";
import type { TableFile } from "../../harness/case.ts";
import { CannotRun } from "../../harness/errors.ts";
import { canonicalPath, notOurs, OwnedFiles, type Recogniser } from "../../reports/owned-files.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import {
  CAPABILITY_SET_VECTORS,
  IMPORT_GRAPH_VECTORS,
  LATER_VECTORS,
  PATH_VECTORS,
  SOURCE_HASH_VECTORS,
} from "../../vectors/index.ts";
import { checkWritable } from "../folders.ts";
import type { RunOptions } from "../options.ts";
import type { CaseInfo } from "../pool/protocol.ts";
import { checkMatched, inspect } from "./inspect.ts";

const VECTORS = {
  "capability-set-id": CAPABILITY_SET_VECTORS,
  paths: PATH_VECTORS,
  "capability-set-id-2026-11-21": LATER_VECTORS.capabilitySets,
  "paths-2026-11-21": LATER_VECTORS.paths,
  "source-hash": SOURCE_HASH_VECTORS,
  "import-graph": IMPORT_GRAPH_VECTORS,
};

const WRITTEN_LAST = "vectors/import-graph.json";

type Options = RunOptions & { out?: string };

/** One table for each kind and requirement. A row that is a case on two surfaces stands once. */
function tablesOf(cases: CaseInfo[]): TableFile[] {
  const tables = new Map<string, TableFile>();
  const seen = new Set<string>();
  for (const { id, table } of cases) {
    if (!table || seen.has(`${table.kind} ${id}`)) continue;
    seen.add(`${table.kind} ${id}`);
    const key = `${table.kind} ${table.requirement}`;
    if (!tables.get(key)?.rows.push(...table.rows)) tables.set(key, table);
  }
  return [...tables.values()];
}

/** One item to a line, so that grep and diff work on the file. */
function jsonList(items: unknown[]): string {
  return `[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]\n`;
}

/**
 * Release 0.1.0 kept no record of an export. One of its files is unedited if it is no newer than the file that it wrote
 * last, or if it holds nothing that would not be written again.
 */
function uneditedIn(folder: string, name: string, replacement: string): Recogniser {
  const itemsOf = (text: string): string[] => text.split(/,?\n/).filter(Boolean);
  const firstKeyOf = (text: string): string | undefined => /^\[\n\{"(\w+)":/.exec(text)?.[1];
  const changedAt = (file: string): number => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (text) => {
    if (!text.startsWith("[\n") || !text.endsWith("\n]\n")) return false;
    const sameForm = firstKeyOf(text) === (firstKeyOf(replacement) ?? "kind");
    if (sameForm && name !== WRITTEN_LAST && changedAt(name) <= changedAt(WRITTEN_LAST)) return true;
    const kept = new Set(itemsOf(replacement));
    return itemsOf(text).every((item) => kept.has(item));
  };
}

export async function exportAll(folder: string | undefined, { out = folder, ...options }: Options): Promise<void> {
  if (folder !== undefined && out !== folder)
    throw new CannotRun(`export was given two folders: ${folder} and --out ${out}`);
  const found = await inspect(
    options,
    ["table"],
    out === undefined ? undefined : canonicalPath(join(out, "tables.json")),
  );
  checkMatched(found, options.only);
  const cases = found.map(({ table, ...header }) => ({ ...header, kind: table?.kind }));
  const lists = { requirements: REQUIREMENTS, threats: THREATS, clauses: CLAUSES, cases, tables: tablesOf(found) };
  if (out === undefined) return console.log(JSON.stringify({ ...lists, vectors: VECTORS }));

  const vectors = Object.entries(VECTORS).map(([name, items]) => [`vectors/${name}`, items] as const);
  const texts = [...Object.entries(lists), ...vectors].map(
    ([name, items]) => [`${name}.json`, jsonList(items)] as const,
  );
  const files = new OwnedFiles(
    out,
    Object.fromEntries(texts.map(([name, text]) => [name, uneditedIn(out, name, text)])),
  );
  if (files.foreign.length > 0) throw new CannotRun(notOurs(files.foreign));
  checkWritable(join(out, "vectors"), `to ${out}`);
  files.removeOwn();
  for (const [name, text] of texts) {
    await files.write(name, text).catch((error: Error) => {
      throw new CannotRun(error.message);
    });
    console.log(`wrote ${join(out, name)}`);
  }
}
