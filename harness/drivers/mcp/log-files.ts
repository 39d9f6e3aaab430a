/** The log that a server keeps in files: each `*.log` in its scratch folder, and the one that its profile names. */
import { closeSync, type Dirent, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Places, ServerConfig } from "./config.ts";
import type { Profile } from "./profile.ts";
import { valuesOf } from "./settings.ts";
import { filled } from "./template.ts";

const MOST_BYTES = 4 * 1024 * 1024;
/** As deep as `home/.local/state/server/logs/`. */
const DEEPEST = 5;
/** The launcher's own logs, and the folder where clients choose the names of files. */
const NOT_THE_SERVERS = ["npm-logs", "files"];

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Links are not followed: those in the scratch home lead to the user's own folders. */
function logsIn(folder: string, depth = DEEPEST): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return entry.name.endsWith(".log") ? path : [];
    return entry.isDirectory() && depth > 0 && !NOT_THE_SERVERS.includes(entry.name) ? logsIn(path, depth - 1) : [];
  });
}

function sizeOf(file: string): number {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : 0;
}

function bytesOf(file: string, from: number, length: number): Buffer {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.alloc(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, from));
  } finally {
    closeSync(descriptor);
  }
}

/** Call it before the start. Each call of the result gives the whole lines that are new. */
export function logFilesOf(profile: Profile, config: ServerConfig, places: Places, cwd: string): () => string[] {
  const values = { ...valuesOf(config, places, 0), home: join(places.folder, "home") };
  const named = profile.log ? [resolve(cwd, filled(profile.log, values))] : [];
  const read = new Map(named.map((file) => [file, sizeOf(file)]));
  return () =>
    [...new Set([...named, ...logsIn(places.folder)])].flatMap((file) => {
      const [size, before = 0] = [sizeOf(file), read.get(file)];
      // A file that has shrunk was begun again.
      const from = Math.max(size < before ? 0 : before, size - MOST_BYTES);
      const bytes = size > from ? bytesOf(file, from, size - from) : Buffer.alloc(0);
      const length = bytes.lastIndexOf("\n") + 1;
      read.set(file, from + length);
      return bytes.toString("utf8", 0, length).split(/\r?\n/).slice(0, -1);
    });
}
