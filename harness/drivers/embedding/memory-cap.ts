/** Caps the data segment of a running process, with util-linux's prlimit. */

import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import type { EngineProcess } from "./connection.ts";
import type { Session } from "./session.ts";

const MIB = 2 ** 20;
const CONTROL_CAP = 512 * MIB;

/** Whether a new process can reserve twice `CONTROL_CAP` under that soft limit. The pages are never touched. */
function allocates(limit: string): boolean {
  const script = `Buffer.allocUnsafeSlow(${2 * CONTROL_CAP}); process.stdout.write("allocated")`;
  const { stdout } = spawnSync("prlimit", [`--data=${limit}:`, process.execPath, "-e", script], {
    env: { PATH: process.env.PATH },
  });
  return String(stdout) === "allocated";
}

let capsWork: boolean | undefined;

/** An adapter in a container reports an ID that here is some other process's. */
function isVisible({ pid, folder }: EngineProcess): boolean {
  try {
    return realpathSync(`/proc/${pid}/cwd`) === realpathSync(folder);
  } catch {
    return false;
  }
}

function setSoftLimit(pid: number, limit: string): boolean {
  return spawnSync("prlimit", ["--pid", `${pid}`, `--data=${limit}:`]).status === 0;
}

function procField(pid: number, file: string, pattern: RegExp): string {
  return pattern.exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))?.[1] ?? "";
}

/** Does `work` while the engine's process can grow by no more than `headroomMib`. Skips the case where it cannot. */
export async function underMemoryCap(session: Session, headroomMib: number, work: () => Promise<void>): Promise<void> {
  const engine = session.embedding.process;
  if (process.platform !== "linux") session.skip("a memory cap needs Linux");
  if (!engine || !isVisible(engine))
    session.skip("a memory cap needs the engine in a process that the kit started and can see");
  capsWork ??= allocates(`${4 * CONTROL_CAP}`) && !allocates(`${CONTROL_CAP}`);
  if (!capsWork) session.skip("prlimit is missing, or its data limit does not hold on this machine");
  const { pid } = engine;
  const before = procField(pid, "limits", /^Max data size\s+(\S+)/m);
  const held = Number(procField(pid, "status", /^VmData:\s+(\d+) kB/m)) * 1024;
  if (!setSoftLimit(pid, `${held + headroomMib * MIB}`)) session.skip("prlimit cannot cap the engine's process");
  try {
    await work();
  } finally {
    if (isVisible(engine)) setSoftLimit(pid, before);
  }
}
