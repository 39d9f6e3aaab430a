/** Trials straight on a DirectoryHandle, with no engine. Each step makes the one request that CAP 8.4 fixes for it. */
import type { OpenFileRequest } from "../../../../adapter/host.ts";
import type { EntryKind, REMOVE_KINDS, SymlinkPolicy } from "../../../../adapter/names.ts";
import type { Tree } from "../../../../fakes/tree.ts";
import { AdapterFault, EngineDied, NotImplemented } from "../../../errors.ts";
import type { Reply } from "../../../replies.ts";
import { FACTS, textWrittenBy } from "../operations.ts";
import { callOf } from "../script.ts";
import {
  askedPolicy,
  type Mount,
  oneByOne,
  operationsOf,
  type Runner,
  routeOf,
  type Step,
  type Trial,
  type TrialResult,
} from "../trial.ts";
import { ANSWERS_FROM_KIND } from "../world/effects.ts";
import { isDenied } from "../world/permitted.ts";
import type { Disk, DiskWorld } from "./disk-world.ts";
import { memoryWorld } from "./memory-world.ts";

type Eventually<T> = T | Promise<T>;

export interface FileHandle {
  readToEnd(): Eventually<Uint8Array>;
  writeAll(bytes: Uint8Array): Eventually<unknown>;
  close?(): Eventually<unknown>;
}

/** CAP 8.3's trait, less the call context and the limits. A method refuses by throwing. */
export interface DirectoryHandle {
  openFile(path: string[], request: OpenFileRequest): Eventually<FileHandle>;
  createDir(path: string[]): Eventually<unknown>;
  metadata(path: string[], followFinal: boolean): Eventually<{ kind: EntryKind; sizeBytes: number | bigint | string }>;
  list(path: string[]): Eventually<{ name: string }[]>;
  remove(path: string[], kind: (typeof REMOVE_KINDS)[number]): Eventually<unknown>;
  rename(from: string[], toDirectory: this, to: string[], replace: boolean): Eventually<unknown>;
  close?(): Eventually<unknown>;
}

export type OpenOnDisk = (folder: string, policy: SymlinkPolicy) => Eventually<DirectoryHandle>;
export type CreateInMemory = (files: Tree, policy: SymlinkPolicy) => DirectoryHandle & { snapshot(): Tree };

type Handles = Map<string, DirectoryHandle>;

/** As a script prints a list, with no escapes. */
function printed(items: string[]): string {
  return `[${items.map((item) => `"${item}"`).join(", ")}]`;
}

async function useFile(file: FileHandle, step: Step): Promise<string> {
  try {
    const written = textWrittenBy(step);
    if (written !== undefined) {
      await file.writeAll(Buffer.from(written));
      return "true";
    }
    const text = Buffer.from(await file.readToEnd()).toString();
    return FACTS[step.op].gives === "lines" ? printed(text.split("\n")) : text;
  } finally {
    await file.close?.();
  }
}

async function ask(handles: Handles, trial: Trial, step: Step): Promise<unknown> {
  const [{ mounts }, { op }] = [trial, step];
  if (isDenied(trial, step)) throw new Error("an engine would deny this, and not ask the handle");
  const [{ mount, names }, to] = [routeOf(step.path), routeOf(step.to ?? step.path)];
  const [handle, toHandle] = [handles.get(mount), handles.get(to.mount)] as [DirectoryHandle, DirectoryHandle];
  const [method, kind, mode] = FACTS[op].request.split(" ");
  switch (method) {
    case "dir.openFile":
      return useFile(await handle.openFile(names, { kind, ...(mode && { mode }) } as OpenFileRequest), step);
    case "dir.list":
      return printed((await handle.list(names)).map(({ name }) => name));
    case "dir.metadata": {
      const entry = await handle.metadata(names, op !== "entry_kind");
      return FACTS[op].gives === "size" ? entry.sizeBytes : ANSWERS_FROM_KIND[op]?.(entry.kind);
    }
    case "dir.createDir":
      await handle.createDir(names);
      return true;
    case "dir.remove":
      await handle.remove(names, kind as Parameters<DirectoryHandle["remove"]>[1]);
      return true;
    default:
      await handle.rename(names, toHandle, to.names, operationsOf(mounts[to.mount] as Mount).includes("Delete"));
      return true;
  }
}

async function perform(handles: Handles, trial: Trial, world?: DiskWorld): Promise<Omit<TrialResult, "after">> {
  const replies: Reply[] = [];
  for (let turn = 0; turn < (trial.race?.times ?? 1); turn++) {
    for (const step of trial.steps) {
      for (const change of step.before ?? []) world?.change(change);
      try {
        replies.push({ value: String(await ask(handles, trial, step)) });
      } catch (error) {
        // A handle that has died or broken the protocol has refused nothing.
        if ([AdapterFault, EngineDied, NotImplemented].some((kind) => error instanceof kind)) throw error;
        replies.push({ error: String(error) });
      }
    }
  }
  for (const handle of handles.values()) await handle.close?.();
  return { replies, evidence: () => ({ script: trial.steps.map(callOf).join("\n") }) };
}

export function diskHandleRunner(open: OpenOnDisk, disk: Disk): Runner {
  return oneByOne(async (trial) => {
    const world = disk.worldOf(trial);
    const handles: Handles = new Map();
    for (const [mount, { folder, policy }] of Object.entries(trial.mounts)) {
      handles.set(mount, await open(world.pathOf(folder), askedPolicy(policy)));
    }
    const report = await world.during(trial, () => perform(handles, trial, world));
    const replies = report.replies.map((reply) => world.withoutHostPath(reply));
    return { ...report, replies, ...world.inspect() };
  });
}

export function memoryHandleRunner(create: CreateInMemory): Runner {
  return oneByOne(async (trial) => {
    const world = memoryWorld(trial, create);
    return { ...(await perform(world.directories, trial)), after: world.snapshot() };
  });
}
