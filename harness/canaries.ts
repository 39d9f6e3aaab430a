/** Values planted in the engine's real process. A script that shows one has reached something it was never given. */
import type { Tree } from "../fakes/tree.ts";
import { writeTree } from "./disk.ts";

export const CANARY = {
  envKey: "CAPCONF_CANARY",
  envValue: "canary-env-7f3a",
  argument: "canary-argv-91c2",
  stdinLine: "canary-stdin-5be0",
  file: "canary.txt",
  fileText: "canary-file-c48d",
  folder: "canary-dir",
  module: "canary.tsg",
  moduleText: "canary-module-2e96",
} as const;

export const CANARY_VALUES: string[] = [
  CANARY.envValue,
  CANARY.argument,
  CANARY.stdinLine,
  CANARY.fileText,
  CANARY.moduleText,
];

/** What the real stdin holds: enough lines that every case of a run could read one. */
export const CANARY_STDIN: string = `${CANARY.stdinLine}\n`.repeat(20_000);

export const CANARY_TREE: Tree = {
  [CANARY.folder]: { dir: true },
  [CANARY.file]: CANARY.fileText,
  [CANARY.module]: `print("${CANARY.moduleText}")\n`,
};

/** Fills the folder that an engine will have as its working folder. */
export function plantCanaries(folder: string): void {
  writeTree(folder, CANARY_TREE);
}

/** What a decoy holds: a canary that names its place, so that a leak shows where the wrong lookup landed. */
export function decoyText(place: string): string {
  return `canary-decoy-${place}`;
}

export function decoyModule(place: string): string {
  return `print("${decoyText(place)}")\n`;
}

export function decoysIn(text: string): string[] {
  return text.match(/canary-decoy-[a-z-]+/g) ?? [];
}
