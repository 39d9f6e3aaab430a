/** The import graph and linked script hashes. */
import { Digest } from "../digest.ts";
import { compareText } from "../values/text.ts";
import { LANGUAGE_REVISION } from "../version.ts";
import type { LinkedUnit } from "./script.ts";

function addUnit(digest: Digest, { source, imports }: LinkedUnit): void {
  digest.bytes(source.hash).count(imports.length);
  for (const { id } of imports) digest.text(id);
}

export function hashGraph(root: LinkedUnit, modules: readonly LinkedUnit[]): string {
  const digest = new Digest("TSUMUGI-IMPORT-GRAPH-V1").text(LANGUAGE_REVISION);
  addUnit(digest, root);
  digest.count(modules.length);
  for (const module of modules.toSorted((one, other) => compareText(one.id, other.id))) {
    addUnit(digest.text(module.id), module);
  }
  return digest.hex();
}

export function hashScript(root: LinkedUnit, graphHash: string): string {
  return new Digest("TSUMUGI-LINKED-SCRIPT-V1").text(LANGUAGE_REVISION).bytes(root.source.hash).bytes(graphHash).hex();
}
