/** Child processes that lead their own group, so that each can be ended with all that it started. */
import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { EventEmitter } from "node:events";

const live = new Set<number>();

/** Tells of each tree as it starts and ends, so that the runner can end those that a dead worker left. */
export const trees: EventEmitter<{ start: [pid: number]; end: [pid: number] }> = new EventEmitter();

export function killTree(pid: number): void {
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
}

/** Starts a command without a shell. Whatever it started is ended when it ends, or when this process does. */
export function startTree([program = "", ...args]: string[], options: SpawnOptions): ChildProcess {
  const child = spawn(program, args, { ...options, detached: process.platform !== "win32", windowsHide: true });
  const { pid } = child;
  if (pid === undefined) return child;
  live.add(pid);
  trees.emit("start", pid);
  child.once("exit", () => {
    killTree(pid);
    live.delete(pid);
    trees.emit("end", pid);
  });
  return child;
}

process.once("exit", () => live.forEach(killTree));
