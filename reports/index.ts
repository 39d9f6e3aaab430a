/** The writers. All but the terminal's load when first asked for, so that a run pays only for those that it uses. */
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Results } from "./results.ts";
import { renderTerminal } from "./terminal.ts";

export type Reporter = "pretty" | "tap" | "json";

type FileWriter = (results: Results, others: Results[]) => string | Promise<string>;

/** The results come first: every other file can be made again from them. */
const FILES: Record<string, () => Promise<FileWriter>> = {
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
 * Replaces each report in the folder atomically. `others` stand beside `results` in index.html. A file that cannot be
 * written does not cost the rest: the first error is thrown once all have been tried.
 */
export async function writeReports(folder: string, results: Results, others: Results[] = []): Promise<void> {
  const [{ default: writeAtomically }, { replayPath }] = await Promise.all([
    import("write-file-atomic"),
    import("./replay.ts"),
  ]);
  const errors: Error[] = [];
  const save = async (name: string, content: () => Promise<string>): Promise<void> => {
    const path = join(folder, name);
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeAtomically(path, await content());
    } catch (cause) {
      errors.push(new Error(`cannot write ${path}: ${(cause as Error).message}`, { cause }));
    }
  };

  for (const [name, load] of Object.entries(FILES)) {
    const shown = name === "results.json" ? results : forReaders(results);
    await save(name, async () => (await load())(shown, others.map(forReaders)));
  }
  for (const result of results.cases) {
    const table = result.evidence?.replay;
    if (table) await save(replayPath(result), async () => `${JSON.stringify(table, null, 2)}\n`);
  }
  if (errors[0]) throw errors[0];
}
