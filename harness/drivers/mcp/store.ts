/**
 * Proof that a server's store is the kit's scratch one. It comes from the operating system and not from the server's
 * replies: those pass through the ACL under test, and an empty real database gives the same ones.
 */
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { UnsafeTarget } from "../../errors.ts";
import { type Holder, holdersOf } from "./holders.ts";
import type { ServerProcess } from "./process.ts";
import type { Profile } from "./profile.ts";
import { entriesIn, type Reply } from "./reply.ts";
import { namesFor } from "./settings.ts";

/** A shorter text could be a word of the store's own schema. */
const SHORTEST_TEXT = 12;
/** A reply may cut a text short, and a file may split a long one. */
const COMPARED_LENGTH = 24;

/** The stored texts that a reply shows. */
export function storedTexts({ body }: Reply, { storedText, tools }: Profile): string[] {
  const readings = tools.flatMap(({ witness = [] }) => witness);
  const keys = storedText ?? readings.flatMap((reading) => ("tool" in reading && reading.fields) || []);
  const values = entriesIn(body, keys).map(([, value]) => value);
  // A witness may also read a state, such as "open", which an empty store can show.
  const shortest = storedText ? 1 : SHORTEST_TEXT;
  return values.filter((value): value is string => typeof value === "string" && value.length >= shortest);
}

function isLink(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isSymbolicLink() || (stats.isFile() && stats.nlink > 1));
}

function pathsIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

export class ScratchStore {
  readonly #process: ServerProcess;
  readonly #database: string;
  /** The inode of the file that was proved. */
  #proved: number | undefined;
  /** The store's files as they were before the kit wrote anything. */
  #atFirst: Buffer[] | undefined;

  constructor(process: ServerProcess) {
    this.#process = process;
    this.#database = process.places.database;
  }

  /** The variable or option that names the store. */
  get #setting(): string {
    return namesFor(this.#process.profile, ["database", "databaseFolder"])[0] ?? "{database}";
  }

  get isOpen(): boolean {
    return existsSync(this.#database) && holdersOf(this.#database, this.#process.child.pid ?? 0).length > 0;
  }

  /** Throws without proof. While the file stays the same one, asking again costs one look at it. */
  prove(): void {
    const database = this.#database;
    const stats = lstatSync(database, { throwIfNoEntry: false });
    if (stats && stats.ino === this.#proved && stats.nlink === 1 && !stats.isSymbolicLink()) return;

    const { places, child, config } = this.#process;
    const beside = pathsIn(dirname(database));
    const link = [places.folder, ...beside, ...pathsIn(places.files)].find(isLink);
    if (link) this.refuse(`${basename(link)} in the scratch folder has become a link to another place`);
    const holders = stats?.isFile() ? holdersOf(database, child.pid ?? 0) : [];
    if (holders.length === 0) this.refuse(`it does not have the file at ${this.#setting} open`);
    for (const holder of holders) this.#expectScratchSettings(holder);

    this.#proved = stats?.ino;
    const own = beside.filter((path) => path.startsWith(database) && !path.endsWith("-shm"));
    this.#atFirst ??= config.keptFolder ? [] : own.filter(existsSync).map((path) => readFileSync(path));
  }

  /** A start script may have copied real data into the scratch file. No case is given a reply that shows any. */
  screen(reply: Reply, args: object): void {
    const wasThere = (text: string): boolean =>
      text.length >= SHORTEST_TEXT && !!this.#atFirst?.some((file) => file.includes(text.slice(0, COMPARED_LENGTH)));
    const echoed = (text: string): boolean => JSON.stringify(args).includes(text);
    if (storedTexts(reply, this.#process.profile).some((text) => wasThere(text) && !echoed(text)))
      this.refuseAsFilled();
  }

  refuseAsFilled(): never {
    this.refuse("it holds data that the kit did not store");
  }

  /** The message holds nothing that the server said or logged. */
  refuse(reason: string): never {
    const { stdio, variant, clients } = this.#process.config;
    const start = [stdio ? "stdio" : "HTTP", !clients && "no ACL file", variant && `acl.variants.${variant}`];
    throw new UnsafeTarget(
      `the MCP server (${start.filter(Boolean).join(", ")}) may be using real data: ${reason}.\n` +
        `The cases delete data, so the run stops here. The server must open the new file that ${this.#setting} ` +
        "names before it serves, and keep it open, even if its data is in memory. Check that no start script or " +
        ".env file changes the settings that the kit gives.",
    );
  }

  #expectScratchSettings(holder: Holder): void {
    const folders = [this.#process.places.folder, dirname(this.#database)];
    const roots = folders.flatMap((folder) => [folder, realpathSync(folder)]);
    const { profile } = this.#process;
    for (const name of [...namesFor(profile), ...(profile.otherPlaces ?? [])]) {
      // The place may be written as a URL.
      const path = holder[name]?.replace(/^[\w+]{2,}:(\/\/)?/, "");
      if (path && !roots.some((root) => (resolve(path) + sep).startsWith(root + sep)))
        this.refuse(`its ${name} is outside the scratch folder`);
    }
    // With embeddings on, CPersona can keep its vectors in another service.
    if (holder.CPERSONA_VECTOR_SEARCH_MODE === "remote" && holder.CPERSONA_EMBEDDING_MODE !== "none")
      this.refuse("its CPERSONA_EMBEDDING_MODE is not none, and its vector index is remote");
  }
}
