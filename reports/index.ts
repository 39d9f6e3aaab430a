/** The writers. All but the terminal's load when first asked for, so that a run pays only for those that it uses. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { REPORTS } from "./folder.ts";
import type { Results } from "./results.ts";
import { renderTerminal } from "./terminal.ts";

export type Reporter = "pretty" | "tap" | "json";

type FileWriter = (results: Results, others: Results[]) => string | Promise<string>;

/** The results come first: every other file can be made again from them. */
const FILES: Record<keyof typeof REPORTS, () => Promise<FileWriter>> = {
  "results.json": async () => (await import("./json.ts")).renderJson,
  "badge.svg": async () => (await import("./badge.ts")).renderBadge,
  "summary.md": async () => (await import("./markdown.ts")).renderMarkdown,
  "annotations.txt": async () => (await import("./annotations.ts")).renderAnnotations,
  "results.tap": async () => (await import("./tap.ts")).renderTap,
  "junit.xml": async () => (await import("./junit.ts")).renderJunit,
  "index.html": async () => (await import("./html/index.ts")).renderHtml,
};

/** The JSON lists every requirement. A reader is shown, and a verdict counts, only those of this kind of target. */
function forReaders(results: Results): Results {
  const requirements = results.requirements.filter(({ applies }) => applies !== false);
  const threats = results.threats.filter((threat) => requirements.some(({ id }) => threat.requirements.includes(id)));
  return requirements.length < results.requirements.length ? { ...results, requirements, threats } : results;
}

/** What `--reporter` prints. */
export async function render(reporter: Reporter, results: Results, options: { color: boolean }): Promise<string> {
  switch (reporter) {
    case "pretty":
      return renderTerminal(forReaders(results), options.color);
    case "tap":
      return (await import("./tap.ts")).renderTap(forReaders(results));
    case "json":
      return (await import("./json.ts")).renderJson(results);
  }
}

/**
 * Replaces the kit's earlier reports in the folder, and writes nothing if a file of the user's is in the way. `others`
 * are earlier results, which index.html compares with. A file that cannot be written does not cost the rest: the first
 * error is thrown once all have been tried.
 */
export async function writeReports(folder: string, results: Results, others: Results[] = []): Promise<void> {
  const [{ reportsIn }, { notOurs, saveFile }, { inTheWayOfReplays, replayPath }] = await Promise.all([
    import("./folder.ts"),
    import("./owned-files.ts"),
    import("./replay.ts"),
  ]);
  if (folder === "") throw new Error("the name of the folder for the reports is empty");
  const files = reportsIn(folder);
  files.removeOwn();
  const foreign = [...files.foreign, ...inTheWayOfReplays(folder)];
  if (foreign.length > 0) throw new Error(notOurs(foreign));

  const errors: unknown[] = [];
  const keep = (error: unknown): number => errors.push(error);
  for (const [name, load] of Object.entries(FILES)) {
    const shown = name === "results.json" ? results : forReaders(results);
    await load()
      .then(async (writer) => files.write(name, await writer(shown, others.map(forReaders))))
      .catch(keep);
  }
  for (const result of results.cases) {
    const table = result.evidence?.replay;
    const path = table && join(folder, replayPath(result));
    if (path && !existsSync(path)) await saveFile(path, `${JSON.stringify(table, null, 2)}\n`).catch(keep);
  }
  if (errors.length > 0) throw errors[0];
}
