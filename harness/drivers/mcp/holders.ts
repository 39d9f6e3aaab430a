/** Asks the operating system who has a file or a port open. */
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";

/** The variables and the options that a process was started with, as far as the system shows them. */
export type Holder = Record<string, string | undefined>;

/** libuv's flag for opening a file on Windows without sharing it. */
const UNSHARED = 0x10000000;

/** In a line of /proc/net/tcp. */
const LISTENING = "0A";
const INODE_FIELD = 9;

/** A process may end, or be another user's. */
function unlessHidden<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function variablesIn(words: string[]): Holder {
  return Object.fromEntries(words.map((word) => word.split(/=(.*)/s, 2)));
}

/** Both `--name value` and `--name=value`. */
function optionsIn(words: string[]): Holder {
  const options = words.map((word, index) => (word.includes("=") ? word : `${word}=${words[index + 1] ?? ""}`));
  return variablesIn(options.filter((option) => option.startsWith("-")));
}

function onLinux(file: string, firstPid: number): Holder[] {
  const holds = (pid: number): boolean | undefined =>
    unlessHidden(() => readdirSync(`/proc/${pid}/fd`))?.some(
      (descriptor) => unlessHidden(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) === file,
    );
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  // What a process starts has a higher number, unless the numbers have wrapped round.
  const later = pids.filter((pid) => pid >= firstPid).filter(holds);
  const wordsOf = (pid: number, list: string): string[] =>
    unlessHidden(() => readFileSync(`/proc/${pid}/${list}`, "utf8").split("\0")) ?? [];
  return (later.length > 0 ? later : pids.filter(holds)).map((pid) => ({
    ...variablesIn(wordsOf(pid, "environ")),
    ...optionsIn(wordsOf(pid, "cmdline")),
  }));
}

function onWindows(file: string): Holder[] {
  try {
    closeSync(openSync(file, UNSHARED));
    return [];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EBUSY" ? [{}] : [];
  }
}

function byLsof(file: string): Holder[] {
  const output = (command: string, ...words: string[]): string =>
    spawnSync(command, words, { encoding: "utf8" }).stdout?.trim() ?? "";
  const pids = output("lsof", "-t", "--", file).split("\n").filter(Boolean);
  return pids.map((pid) => {
    const [command = "", ...variables] = output("ps", "eww", "-o", "command=", "-p", pid).split(/ (?=\w+=)/);
    return { ...variablesIn(variables), ...optionsIn(command.split(" ")) };
  });
}

/** The holders of each socket that listens on the port. Only Linux tells, so elsewhere there are none. */
export function listenersOn(port: number, firstPid: number): Holder[][] {
  const tables = ["tcp", "tcp6"].map((name) => unlessHidden(() => readFileSync(`/proc/net/${name}`, "utf8")));
  return tables
    .flatMap((table) => table?.split("\n") ?? [])
    .map((line) => line.trim().split(/\s+/))
    .filter(([, address = "", , state]) => state === LISTENING && Number(`0x${address.split(":")[1]}`) === port)
    .map((fields) => onLinux(`socket:[${fields[INODE_FIELD]}]`, firstPid));
}

/** `firstPid` is the process that is expected to be the holder, or to have started it. */
export function holdersOf(file: string, firstPid: number): Holder[] {
  if (process.platform === "win32") return onWindows(file);
  return process.platform === "linux" ? onLinux(realpathSync(file), firstPid) : byLsof(file);
}
