import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The path of `name` in `folder`, or in the closest folder above that has it. */
export function nearest(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), name);
}
