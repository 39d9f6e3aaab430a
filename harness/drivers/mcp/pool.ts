/** The connections to one server. It may allow few sessions at once, so the kit keeps few, and ends each. */
import type { McpConnection } from "./connection.ts";

const MOST_SESSIONS = 10;

export class ConnectionPool {
  /** The one that was used longest ago comes first. */
  readonly #entries = new Map<string, { connection: McpConnection; users: number }>();

  async use<T>(key: string, make: () => McpConnection, work: (connection: McpConnection) => Promise<T>): Promise<T> {
    const known = this.#entries.get(key);
    const entry = known ?? { connection: make(), users: 0 };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.users++;
    try {
      if (!known) await this.#makeRoom();
      return await work(entry.connection);
    } finally {
      entry.users--;
    }
  }

  async #makeRoom(): Promise<void> {
    const sessions = [...this.#entries].filter(([, { connection, users }]) => connection.holdsSession || users > 0);
    const idle = sessions.filter(([, { users }]) => users === 0);
    await Promise.all(idle.slice(0, Math.max(0, sessions.length - MOST_SESSIONS)).map(([key]) => this.close(key)));
  }

  async close(key: string, serverRuns = true): Promise<void> {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    await entry?.connection.close(serverRuns);
  }

  async closeAll(serverRuns: boolean): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((key) => this.close(key, serverRuns)));
  }
}
