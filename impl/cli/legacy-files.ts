/** Routes the legacy profile's host paths to root handles, by their text alone (CAP 14.3). */

import { isAbsolute, resolve, sep } from "node:path";
import {
  FilesystemCapability,
  type FilesystemRoot,
  type FilesystemTarget,
  type PathTranslator,
  parsePath,
} from "../engine.ts";
import { supportsDescriptorPaths } from "../os/index.ts";
import { followsLater } from "../spec.ts";
import { openRoot } from "./adapters.ts";
import { CommandError } from "./errors.ts";
import { RUNTIME_OPERATIONS } from "./options.ts";

interface HostRoot {
  opened: FilesystemRoot;
  components: string[];
}

function componentsOf(absolute: string): string[] {
  return absolute.split(sep).filter(Boolean);
}

function open(mount: string, absolute: string): HostRoot {
  if (!supportsDescriptorPaths()) throw new CommandError("この環境では legacy profile のパスを安全に解決できません");
  return {
    opened: openRoot(mount, absolute, RUNTIME_OPERATIONS, "FollowWithinRoot"),
    components: componentsOf(absolute),
  };
}

function within(root: HostRoot | undefined, absolute: string): FilesystemTarget | null {
  const components = componentsOf(absolute);
  if (!root?.components.every((name, index) => name === components[index])) return null;
  return { mount: root.opened.mount, path: components.slice(root.components.length) };
}

function translator(
  cwd: string,
  route: (absolute: string, wasRelative: boolean) => FilesystemTarget | null,
): PathTranslator {
  return (text) => {
    if (text === "" || text.startsWith("@")) return parsePath(text);
    if (followsLater() && text.includes(":")) return "ColonInComponent";
    return text.includes("\0") ? "ContainsNul" : route(resolve(cwd, text), !isAbsolute(text));
  };
}

export function sandboxedFilesystem(paths: string[]): FilesystemCapability {
  const cwd = process.cwd();
  const absolutes = paths.map((path) => resolve(cwd, path));
  if (new Set(absolutes).size < paths.length) throw new CommandError("TSUMUGI_SANDBOX に同じパスが 2 回あります");
  const roots = absolutes.map((absolute, index) => open(`legacy${index}`, absolute));
  const longestFirst = roots.toSorted((a, b) => b.components.length - a.components.length);
  const rootOf = (absolute: string): HostRoot | undefined => longestFirst.find((root) => within(root, absolute));
  const mounts = roots.map(({ opened }) => opened);
  const alias = mounts.length === 1 ? mounts.map((only) => ({ ...only, mount: "default" })) : [];
  const translate = translator(cwd, (absolute, wasRelative) => within(rootOf(wasRelative ? cwd : absolute), absolute));
  return new FilesystemCapability([...mounts, ...alias], translate);
}

export function unrestrictedFilesystem(): FilesystemCapability {
  const cwd = process.cwd();
  const [everything, working] = [open("legacy0", sep), open("default", cwd)];
  const translate = translator(
    cwd,
    (absolute, wasRelative) => (wasRelative && within(working, absolute)) || within(everything, absolute),
  );
  return new FilesystemCapability([everything.opened, working.opened], translate);
}
