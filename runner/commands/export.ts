import { join } from "node:path";
import writeAtomically from "write-file-atomic";
import type { TableFile } from "../../suites/case.ts";
import { CLAUSES } from "../../suites/clauses/index.ts";
import { CannotRun } from "../../suites/errors.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import {
  CAPABILITY_SET_VECTORS,
  IMPORT_GRAPH_VECTORS,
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
  "source-hash": SOURCE_HASH_VECTORS,
  "import-graph": IMPORT_GRAPH_VECTORS,
};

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

export async function exportAll({ out, ...options }: RunOptions & { out?: string }): Promise<void> {
  if (out !== undefined) checkWritable(join(out, "vectors"), `to ${out}`);
  const found = await inspect(options, ["table"]);
  checkMatched(found, options.only);
  const cases = found.map(({ table, ...header }) => ({ ...header, kind: table?.kind }));
  const lists = { requirements: REQUIREMENTS, threats: THREATS, clauses: CLAUSES, cases, tables: tablesOf(found) };
  if (out === undefined) return console.log(JSON.stringify({ ...lists, vectors: VECTORS }));

  const vectors = Object.entries(VECTORS).map(([name, items]) => [join("vectors", name), items] as const);
  for (const [name, items] of [...Object.entries(lists), ...vectors]) {
    const file = join(out, `${name}.json`);
    await writeAtomically(file, jsonList(items)).catch((error: Error) => {
      throw new CannotRun(`cannot write ${file}: ${error.message}`);
    });
    console.log(`wrote ${file}`);
  }
}
