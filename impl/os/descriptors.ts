/** Node has no `openat`. On Linux, a path through /proc/self/fd starts from a descriptor and so does the same. */
import { constants, existsSync, openSync, type Stats } from "node:fs";
import type { EntryKind } from "../../adapter/names.ts";
import { AdapterError, type PublicMetadata } from "../capabilities/traits.ts";

/** Refers to an inode without opening it, so a FIFO cannot block and a device sees nothing. Node does not export it. */
const O_PATH = 0o10000000;

export function supportsDescriptorPaths(): boolean {
  return process.platform === "linux" && existsSync("/proc/self/fd");
}

export function pathOf(descriptor: number): string {
  return `/proc/self/fd/${descriptor}`;
}

export function pinFolder(path: string): number {
  return openSync(path, O_PATH | constants.O_DIRECTORY);
}

/** A descriptor for the entry at `path` itself, even if that is a link; undefined if there is none. */
export function pinEntry(path: string | Buffer): number | undefined {
  try {
    return openSync(path, O_PATH | constants.O_NOFOLLOW);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function refusal(code: string, cause?: unknown): AdapterError {
  return AdapterError.host(code, code.replaceAll("_", " "), { cause });
}

const CATEGORIES: Record<string, string> = {
  EACCES: "permission_denied",
  EPERM: "permission_denied",
  EEXIST: "already_exists",
  EISDIR: "is_a_directory",
  ENOTDIR: "not_a_directory",
  ENOTEMPTY: "directory_not_empty",
  EXDEV: "crosses_devices",
};

/** Runs system calls. Their errors name host paths, so only a category gets out. */
export function sanitized<T>(calls: () => T): T {
  try {
    return calls();
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw code === "ENOENT" ? AdapterError.notFound() : refusal(CATEGORIES[code] ?? "io_error", error);
  }
}

export function kindOf(entry: Pick<Stats, "isFile" | "isDirectory" | "isSymbolicLink">): EntryKind {
  if (entry.isFile()) return "File";
  if (entry.isDirectory()) return "Directory";
  return entry.isSymbolicLink() ? "Symlink" : "Other";
}

export function publicMetadata(stats: Stats): PublicMetadata {
  return { kind: kindOf(stats), sizeBytes: BigInt(stats.size), readonly: (stats.mode & 0o222) === 0 };
}
