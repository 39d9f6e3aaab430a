import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Patch, patched } from "./patch.ts";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

export function readReference(file: string): string {
  return readFileSync(join(PROJECT, "impl", file), "utf8");
}

/** A copy of impl/ that takes one patch at a time. Its path stays the same, so the compiler's cache serves the rest. */
export class ScratchEngine {
  readonly #folder = mkdtempSync(join(tmpdir(), "capconf-patched-"));
  readonly path = join(this.#folder, "impl");

  constructor() {
    cpSync(join(PROJECT, "impl"), this.path, { recursive: true });
    cpSync(join(PROJECT, "package.json"), join(this.#folder, "package.json"));
    for (const shared of ["adapter", "node_modules"]) {
      symlinkSync(join(PROJECT, shared), join(this.#folder, shared), "junction");
    }
  }

  async withPatch<T>(patch: Patch, use: () => Promise<T>): Promise<T> {
    const read = (file: string): string => readFileSync(join(this.path, file), "utf8");
    const changed = patched(patch, read);
    const originals = new Map([...changed.keys()].map((file) => [file, read(file)]));
    this.#write(changed);
    try {
      return await use();
    } finally {
      this.#write(originals);
    }
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #write(texts: Map<string, string>): void {
    for (const [file, text] of texts) writeFileSync(join(this.path, file), text);
  }
}
