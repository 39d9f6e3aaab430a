/** Finds and ends all that a command started, also what has left its process group, as under `timeout` or `setsid`. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** How long a launcher has to clean up before it is killed. */
const GRACE_MS = 2000;
const POLL_MS = 5;

export interface Family {
  /** The processes that were started. Each leads a session. */
  leaders: number[];
  /** Text that is in the environment of each of them, and so of nearly all that they start. */
  mark: string;
}

interface Listed {
  pid: number;
  parent: number;
  session: number;
}

function readAbout(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has ended, or it is another user's.
    return "";
  }
}

function liveAmong(names: string[]): Listed[] {
  return names.flatMap((name) => {
    const stat = /^\d/.test(name) ? readAbout(name, "stat") : "";
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
    return stat && state !== "Z" ? { pid: Number(name), parent: Number(parent), session: Number(session) } : [];
  });
}

/** Says whether the signal reached anything. A negative ID is a group. */
export function signal(id: number, name: NodeJS.Signals | 0): boolean {
  try {
    if (process.platform !== "win32") return process.kill(id, name);
    if (name === 0) return false;
    const { status } = spawnSync("taskkill", ["/pid", String(Math.abs(id)), "/t", "/f"], { windowsHide: true });
    // Without taskkill only the process itself can be ended, but the kit must not wait for it for ever.
    if (status !== 0) process.kill(Math.abs(id));
  } catch {
    // It is gone already.
  }
  return false;
}

/** `known` are earlier members, which may since have lost the parent that gave them away. */
function membersOf({ leaders, mark }: Family, known: number[]): number[] {
  if (process.platform !== "linux") return leaders.map((pid) => -pid).filter((group) => signal(group, 0));
  const all = liveAmong(readdirSync("/proc"));
  const belongs = ({ pid, session }: Listed): boolean =>
    known.includes(pid) || leaders.includes(session) || readAbout(pid, "environ").includes(mark);
  const members = new Set(all.filter(belongs).map(({ pid }) => pid));
  for (const member of members) for (const { pid, parent } of all) if (parent === member) members.add(pid);
  return [...members];
}

/** Asks them to end, and kills those that have not done so in time. */
export async function endFamily(family: Family): Promise<void> {
  if (process.platform === "win32") for (const leader of family.leaders) signal(leader, "SIGKILL");
  let members = membersOf(family, []);
  for (const member of members) signal(member, "SIGTERM");
  const began = performance.now();
  // What even SIGKILL does not end, such as another user's process, is not waited for without end.
  for (let waited = 0; members.length > 0 && waited < GRACE_MS * 1.5; waited = performance.now() - began) {
    if (waited > GRACE_MS) for (const member of members) signal(member, "SIGKILL");
    await sleep(Math.max(POLL_MS, waited / 5));
    // To look at every process costs far more than to see that one of these is still there.
    const lingers = waited < GRACE_MS / 2 && process.platform === "linux" && liveAmong(members.map(String)).length > 0;
    if (!lingers) members = membersOf(family, members);
  }
}
