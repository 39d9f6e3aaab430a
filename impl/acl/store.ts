/** Everything that the server remembers. It lasts as long as the process. */
import { mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";

/** The data stays in memory. Holding the file open shows the system, and so a tester, which store this server is. */
export function claimDatabase(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  openSync(path, "a");
}

export interface Row {
  id: number;
  agent_id: string;
}

export interface Memory extends Row {
  content: string;
  channel: string;
  locked: boolean;
  metadata: Record<string, unknown>;
}

export interface Episode extends Row {
  summary: string;
}

export class Table<T extends Row> {
  readonly #rows = new Map<number, T>();
  #lastId = 0;

  add(fields: Omit<T, "id">): T {
    const row = { ...fields, id: ++this.#lastId } as T;
    this.#rows.set(row.id, row);
    return row;
  }

  /** An agent's rows, oldest first. The empty name stands for every agent. */
  of(agent: string): T[] {
    return [...this.#rows.values()].filter((row) => agent === "" || row.agent_id === agent);
  }

  /** Ids are global, so a row is found only through the agent that the caller was checked for. */
  find(agent: string, id: number): T | undefined {
    return this.of(agent).find((row) => row.id === id);
  }

  remove(rows: T[]): number {
    for (const { id } of rows) this.#rows.delete(id);
    return rows.length;
  }
}

export class Store {
  readonly memories: Table<Memory> = new Table();
  readonly episodes: Table<Episode> = new Table();
  readonly profiles: Map<string, string> = new Map();
  readonly precisions: Map<string, string> = new Map();
  readonly thresholds: Map<string, number> = new Map();
  pausedUntil = 0;

  get paused(): boolean {
    return Date.now() < this.pausedUntil;
  }

  /** Undefined if the agent already has this text in this channel. */
  remember(agent: string, content: string, channel = "", metadata: Memory["metadata"] = {}): Memory | undefined {
    const known = this.memories.of(agent).some((row) => row.content === content && row.channel === channel);
    return known ? undefined : this.memories.add({ agent_id: agent, content, channel, metadata, locked: false });
  }

  forget(agent: string): void {
    this.memories.remove(this.memories.of(agent));
    this.episodes.remove(this.episodes.of(agent));
    for (const byAgent of [this.profiles, this.precisions, this.thresholds]) byAgent.delete(agent);
  }
}
