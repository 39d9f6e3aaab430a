/** Stryker's mutants of the reference's enforcement code, and that code with a switch for each one in a sample. */
import { createHash } from "node:crypto";
import { join, posix } from "node:path";
import { Instrumenter } from "@stryker-mutator/instrumenter";
import { type Files, PROJECT, readFiles } from "../../scripts/javascript.ts";

const ENFORCEMENT = [
  "{audit,budgets,capabilities,cli,execution,link,os}/*.ts",
  "{engine,runtime/host-functions,builtins/{builtin,files,process,time}}.ts",
  // Not settings.ts, whose mutants would listen on addresses and write to files that the kit did not choose.
  "acl/!(settings|store|target).ts",
];

export interface Mutant {
  /** Made of its text, not its position, so that it outlasts edits elsewhere in the file. */
  key: string;
  /** Stryker's number for it. */
  id: number;
  file: string;
  line: number;
  /** The whole of that line. */
  text: string;
  original: string;
  replacement: string;
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 10);
}

export async function instrument(): Promise<{ mutants: Mutant[]; files: Files }> {
  const sources = readFiles(join(PROJECT, "impl"), ENFORCEMENT);
  const silent = new Proxy({}, { get: () => () => false }) as ConstructorParameters<typeof Instrumenter>[0];
  const result = await new Instrumenter(silent).instrument(
    [...sources].map(([name, content]) => ({ name, content, mutate: true })),
    { plugins: null, excludedMutations: [], ignorers: [] },
  );
  const keys = new Set<string>();
  const mutants = result.mutants.map(({ id, fileName: file, location: { start, end }, replacement }) => {
    const lines = (sources.get(file) as string).split("\n").slice(start.line, end.line + 1);
    const original = [...lines.slice(0, -1), lines.at(-1)?.slice(0, end.column)].join("\n").slice(start.column);
    let key = digest(file, lines[0], start.column, original, replacement);
    while (keys.has(key)) key = digest(key);
    keys.add(key);
    return { key, id: Number(id), file, line: start.line + 1, text: lines[0] as string, original, replacement };
  });
  return { mutants, files: new Map(result.files.map(({ name, content }) => [name, content])) };
}

export function shuffled<T extends { key: string }>(items: T[], seed: unknown): T[] {
  const drawn = items.map((item) => ({ item, lot: digest(seed, item.key) }));
  return drawn.sort((a, b) => (a.lot < b.lot ? -1 : 1)).map(({ item }) => item);
}

/** A mutant whose code has since changed leaves a gap. */
export type Sample = (Mutant | undefined)[];

/** Puts switch.ts in the place of Stryker's helpers. A mutant outside the sample then costs nothing at run time. */
export function withSwitches(files: Files, sample: Sample): Files {
  const places = new Map(sample.map((mutant, place) => [String(mutant?.id), place]));
  const switched = [...files].map(([file, text]): [string, string] => {
    const path = posix.relative(posix.dirname(`impl/${file}`), "tests/mutation/switch.ts");
    const body = text
      .replace(/stryMutAct_\w+\("(\d+)"\)/g, (_, id) => (places.has(id) ? `isOn(${places.get(id)})` : "false"))
      .replace(/stryCov_\w+\("[^)]*\)/g, "0");
    return [file, `import { isOn } from "${path}";\n${body}`];
  });
  return new Map(switched);
}
