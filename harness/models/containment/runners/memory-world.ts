/** A trial's mounts as in-memory handles, each holding only its own folder. */
import type { SymlinkPolicy } from "../../../../adapter/names.ts";
import type { Tree } from "../../../../fakes/tree.ts";
import { askedPolicy, isMounted, type Setting } from "../trial.ts";
import { FOLDER } from "../world/entries.ts";

export interface MemoryWorld<Directory> {
  directories: Map<string, Directory>;
  snapshot(): Tree;
}

export function memoryWorld<Directory extends { snapshot(): Tree }>(
  setting: Setting,
  create: (files: Tree, policy: SymlinkPolicy) => Directory,
): MemoryWorld<Directory> {
  const entries = Object.entries(setting.tree);
  const mounted = Object.entries(setting.mounts).map(([mount, { folder, policy }]) => {
    const files = entries.flatMap(([path, entry]) =>
      path.startsWith(`${folder}/`) ? [[path.slice(folder.length + 1), entry]] : [],
    );
    return { mount, folder, directory: create(Object.fromEntries(files), askedPolicy(policy)) };
  });
  return {
    directories: new Map(mounted.map(({ mount, directory }) => [mount, directory])),
    snapshot: () =>
      Object.fromEntries([
        ...entries.filter(([path]) => !isMounted(path, setting)),
        ...mounted.flatMap(({ folder, directory }) => [
          [folder, FOLDER],
          ...Object.entries(directory.snapshot()).map(([path, entry]) => [`${folder}/${path}`, entry]),
        ]),
      ]),
  };
}
