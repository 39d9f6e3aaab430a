/** Where a path leads when nothing confines it. */
import { posix } from "node:path";
import { hasRawBytes } from "../../../disk.ts";
import { product } from "../../../rows/product.ts";
import { isWithin } from "../trial.ts";
import { kindOf, linkTarget, parentOf, TOP, type World } from "./entries.ts";

/** Ways of reading a link's target that differ from Linux's. CAP 8.3 demands containment, and rules none of them out. */
export interface Reading {
  /** The root is its own parent, and absolute targets start from it, as with RESOLVE_IN_ROOT. */
  clamped?: boolean;
  /** `a/..` is dropped as text before `a` is looked at, as on Windows. */
  lexical?: boolean;
  /** A trailing `/` or `/.` does not demand a folder. */
  lenient?: boolean;
  /** Where a root that has moved was opened. An absolute target below that path still means a place in the root. */
  openedAt?: string;
}

export const READINGS: Reading[] = product({ clamped: [false, true], lexical: [false, true], lenient: [false, true] });

export interface Route {
  /** Need not exist, nor its parents. Absent if the path cannot lead anywhere: a loop, or a file in the middle. */
  at: string | undefined;
  links: number;
  /** It was outside the root at some point, or went through a target that is absolute or is not UTF-8. */
  strayed: boolean;
}

const LINUX_MAX_LINKS = 40;

export function walk(world: World, root: string, path: string[], followFinal: boolean, reading: Reading = {}): Route {
  let links = 0;
  let strayed = false;

  function throughLink(folder: string, target: string): string | undefined {
    if (++links > LINUX_MAX_LINKS) return undefined;
    const absolute = target.startsWith("/");
    strayed ||= absolute || hasRawBytes(target);
    const text = reading.lexical ? posix.normalize(target) : target;
    const former =
      reading.openedAt !== undefined && isWithin(text, `/${reading.openedAt}`) ? `/${reading.openedAt}` : "";
    const names = text
      .slice(former.length)
      .split("/")
      .map((name) => name || ".");
    const start = absolute ? (reading.clamped || former ? root : TOP) : folder;
    return along(start, reading.lenient ? names.filter((name) => name !== ".") : names, true);
  }

  function step(folder: string, name: string, follow: boolean): string | undefined {
    const kind = kindOf(world.entries.get(folder));
    if (kind === undefined) return name === "." || name === ".." ? undefined : `${folder}/${name}`;
    if (kind !== "Directory") return undefined;
    if (name === "..") {
      if (reading.clamped && folder === root) return root;
      strayed ||= !isWithin(parentOf(folder), root);
      return folder === TOP ? undefined : parentOf(folder);
    }
    const next = name === "." ? folder : folder === TOP ? name : `${folder}/${name}`;
    const target = linkTarget(world.entries.get(next));
    return target !== undefined && follow ? throughLink(folder, target) : next;
  }

  function along(start: string, names: string[], followLast: boolean): string | undefined {
    return names.reduce<string | undefined>(
      (folder, name, index) => folder && step(folder, name, followLast || index < names.length - 1),
      start,
    );
  }

  const at = along(root, path, followFinal);
  return { at, links, strayed };
}
