/** Tells the files that the kit wrote in a folder from the user's, which it must never replace or remove. */
import { createHash } from "node:crypto";
import { lstatSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";

/** Holds a hash of each file as the kit wrote it, so that a later edit shows. */
export const RECORD = ".capconf-files.json";

/** Whether a file that the record does not list, as from release 0.1.0, has the form that the kit gives it. */
export type Recogniser = (text: string) => boolean;

/** The same for each way to name a file, whether or not it exists yet. */
export function canonicalPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const whole = resolve(path);
    return dirname(whole) === whole ? whole : join(canonicalPath(dirname(whole)), basename(whole));
  }
}

/** Undefined if nothing is there, and null for a link, a folder or anything else that the kit does not write. */
export function plainTextAt(path: string): string | null | undefined {
  try {
    return lstatSync(path).isFile() ? readFileSync(path, "utf8") : null;
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "") ? undefined : null;
  }
}

export function notOurs(paths: string[]): string {
  const [them, they] = paths.length > 1 ? ["them", "they have"] : ["it", "it has"];
  return `will not replace ${paths.join(", ")}: capconf did not write ${them}, or ${they} changed since. Move ${them}, or name another folder`;
}

export async function saveFile(path: string, text: string, fsync = true): Promise<void> {
  const { default: writeAtomically } = await import("write-file-atomic");
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeAtomically(path, text, { fsync });
  } catch (cause) {
    throw new Error(`cannot write ${path}: ${(cause as Error).message}`, { cause });
  }
}

function hashOf(text: string): string {
  // Git may change the line endings of a folder that is checked in.
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
}

function hashesIn(text: string | null | undefined): Record<string, string> | undefined {
  try {
    return text === undefined ? {} : { ...JSON.parse(text ?? "").sha256 };
  } catch {
    return undefined;
  }
}

export class OwnedFiles {
  /** The paths at which something stands that is not the kit's. */
  readonly foreign: string[] = [];
  readonly #folder: string;
  readonly #own: string[] = [];
  readonly #hashes: Record<string, string>;

  constructor(folder: string, files: Record<string, Recogniser>) {
    this.#folder = folder;
    const hashes = hashesIn(plainTextAt(join(folder, RECORD)));
    this.#hashes = hashes ?? {};
    if (!hashes) this.foreign.push(join(folder, RECORD));
    for (const [name, recognises] of Object.entries(files)) {
      const text = plainTextAt(join(folder, name));
      if (text === undefined) continue;
      const hash = this.#hashes[name];
      const own = text !== null && (hash ? hash === hashOf(text) : recognises(text.replaceAll("\r\n", "\n")));
      (own ? this.#own : this.foreign).push(join(folder, name));
    }
  }

  removeOwn(): void {
    for (const path of this.#own.splice(0)) rmSync(path, { force: true });
  }

  /** Call `removeOwn` first. The record is written before the file, so that it holds wherever the process is killed. */
  async write(name: string, text: string): Promise<void> {
    this.#hashes[name] = hashOf(text);
    await saveFile(join(this.#folder, RECORD), `${JSON.stringify({ sha256: this.#hashes }, null, 2)}\n`, false);
    await saveFile(join(this.#folder, name), text);
  }
}
