/** The baseline as a file that people also edit: an update changes entries, and keeps all that they wrote around them. */
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import stripJsonComments from "strip-json-comments";
import { Document, isMap, isSeq, type Node, type YAMLMap, type YAMLSeq } from "yaml";
import * as z from "zod";
import { CannotRun } from "../../harness/errors.ts";
import { CaseResult } from "../../reports/results.ts";
import { dataOf, isJson, parseAs, parseYaml, readDocument, readText } from "../input/documents.ts";
import { compareCases } from "./assess.ts";

const { surface, backend } = CaseResult.shape;

const Entry = z
  .strictObject({
    id: z.string().regex(/^([A-Z]+-AT-\d+|LANGUAGE)\/./, "expected a case ID, such as CAP-AT-06/denied"),
    surface,
    backend,
    platform: z
      .enum(["aix", "android", "darwin", "freebsd", "linux", "netbsd", "openbsd", "sunos", "win32"])
      .optional(),
    fails: z.string().optional(),
    skipped: z.string().optional(),
    sometimes: z.boolean().optional(),
    reason: z.union([z.string(), z.number()]).nullish(),
  })
  .refine(({ fails, skipped }) => (fails ?? skipped) !== undefined, "needs `fails` or `skipped`");

const Baseline = z.strictObject({
  tested: z.partialRecord(surface, z.array(backend)).nullish(),
  cases: z.array(Entry).nullish(),
});

export type Entry = z.infer<typeof Entry>;
export type Tested = NonNullable<z.infer<typeof Baseline>["tested"]>;

const HEADING =
  " What capconf expects not to pass. `--update-baseline` keeps your comments, and any `reason` that you add.";

export class BaselineFile {
  readonly path: string;
  entries: Entry[];
  tested: Tested;
  readonly #document: Document;
  /** Where each entry that was read stands in the document. */
  readonly #nodes = new Map<Entry, Node>();

  private constructor(path: string, document: Document) {
    const { cases, tested } = parseAs(Baseline, dataOf(document, path) ?? {}, path);
    this.path = path;
    this.entries = cases ?? [];
    this.tested = tested ?? {};
    this.#document = document;
    const list = document.get("cases");
    if (isSeq<Node>(list))
      for (const [index, entry] of this.entries.entries()) this.#nodes.set(entry, list.items[index] as Node);
  }

  static async read(path: string, updating: boolean): Promise<BaselineFile> {
    if (!existsSync(path)) {
      if (!updating) throw new CannotRun(`there is no baseline at ${path}: --update-baseline writes one`);
      return new BaselineFile(path, Object.assign(new Document({}), { commentBefore: HEADING }));
    }
    const text = readText(path);
    if (!isJson(path)) return new BaselineFile(path, await parseYaml(text, path));
    if (updating && stripJsonComments(text) !== text) {
      throw new CannotRun(`${path}: an update would lose its comments. Use YAML, or move them into \`reason\``);
    }
    return new BaselineFile(path, new Document(await readDocument(path)));
  }

  async write(): Promise<void> {
    const document = this.#document;
    if (!isMap(document.contents)) {
      const { commentBefore, comment } = document.contents ?? {};
      document.contents = Object.assign(document.createNode({}), { commentBefore, comment });
    }
    this.#writeTested();
    this.#writeEntries();
    const { default: writeAtomically } = await import("write-file-atomic");
    try {
      const text = isJson(this.path)
        ? `${JSON.stringify(document, null, 2)}\n`
        : document.toString({ lineWidth: 0, verifyAliasOrder: true });
      await mkdir(dirname(this.path), { recursive: true });
      await writeAtomically(this.path, text);
    } catch (error) {
      throw new CannotRun(`cannot write ${this.path}: ${(error as Error).message}`);
    }
  }

  #writeTested(): void {
    const document = this.#document;
    if (!isMap(document.get("tested"))) document.set("tested", document.createNode({}));
    for (const name of surface.options) {
      const backends = this.tested[name];
      if (!backends) document.deleteIn(["tested", name]);
      else if (JSON.stringify(document.getIn(["tested", name])) !== JSON.stringify(backends)) {
        document.setIn(["tested", name], document.createNode(backends, { flow: true }));
      }
    }
  }

  #writeEntries(): void {
    const document = this.#document;
    if (!isSeq(document.get("cases"))) document.set("cases", document.createNode([]));
    const list = document.get("cases") as YAMLSeq<Node>;
    const [first] = list.items;
    // The parser gives the comment above the first entry to the list, where it would not move with that entry.
    if (first && list.commentBefore) [first.commentBefore, list.commentBefore] = [list.commentBefore, null];
    list.flow = false;
    list.items = this.entries.toSorted(compareCases).map((entry) => {
      const node = this.#nodes.get(entry) as YAMLMap | undefined;
      if (!node) return document.createNode(entry);
      for (const key of ["fails", "skipped", "sometimes"] as const) {
        if (entry[key] === undefined) node.delete(key);
        else if (node.get(key) !== entry[key]) node.set(key, entry[key]);
      }
      return node;
    });
  }
}
