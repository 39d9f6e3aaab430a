/** What the administrator sees of the owners that no caller may write, and whether it has changed. */
import { setTimeout as sleep } from "node:timers/promises";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import { describeDifference, differingPaths, keyOf, type Leaves, leavesOf } from "./leaves.ts";
import { idKindsOf, kindsNamed } from "./ledger.ts";
import { rowFor } from "./menu.ts";
import { CANARIES, canaryOf, OWNERS, SPARSE_OWNERS } from "./owners.ts";
import { distinct, holds } from "./records.ts";
import { put } from "./slots.ts";
import { type Answer, argumentsFor, type Call, isExport, type World } from "./world.ts";

/** Longer than a clock that counts seconds takes to tick. */
const TICK_MS = 1100;
const MOST_READINGS_BY_ID = 8;
const USE = /count|last|seen|read|view|access|used|recall|hits/i;
const EVERY_FIELD = "*";

interface Reading {
  owner: string;
  call: Call;
  /** The keys that a witness names. They hold data, whatever else in the reply moves by itself. */
  fields: string[];
}

export interface Change {
  owner: string;
  /** The place of its reading, which is the same on every start of one server. */
  reading: number;
  description: string;
  /** In a field that a witness names. */
  certain: boolean;
}

function readingsOf(world: World, owner: string): Reading[] {
  const found = world.tools.flatMap((tool): Reading[] => {
    if (isExport(tool))
      return [
        { owner, call: { client: ADMIN, tool: labelOf(tool), arguments: argumentsFor(tool, owner) }, fields: [] },
      ];
    return (tool.witness ?? []).flatMap((witness) => {
      if ("file" in witness || !holds(witness, "{agent}")) return [];
      const kinds = [...idKindsOf(tool)].filter(([name]) => holds(witness, `{${name}}`));
      const counts = kinds.map(([, kind]) => world.ledger.valuesOf(owner, kind).length);
      return Array.from({ length: Math.min(MOST_READINGS_BY_ID, ...counts) }, (_, index) => {
        const ids = kinds.map(([name, kind]) => [name, world.ledger.valuesOf(owner, kind)[index]]);
        const args = filled(witness.arguments ?? {}, { agent: owner, ...Object.fromEntries(ids) });
        return {
          owner,
          call: { client: ADMIN, tool: witness.tool, arguments: args },
          fields: witness.fields ?? [EVERY_FIELD],
        };
      });
    });
  });
  // What hangs on another's record may show only where that record is read by its ID, or with its details.
  const detailed = [OWNERS.north, OWNERS.viewed].includes(owner) && !world.tools.some(isExport);
  for (const tool of detailed ? world.tools.filter((each) => each.shows === "{canary}" && !writes(each)) : []) {
    const role = owner === OWNERS.north ? "north" : "viewed";
    const flags = world.slotsOf(tool).filter(({ type, path }) => type === "boolean" && path.length === 1);
    const count = world.ledger.all(role, kindsNamed(tool)[0] ?? "").length;
    for (const index of count > 0 ? [0, count - 1] : flags.length > 0 ? [0] : []) {
      const args = flags.reduce((all, slot) => put(all, slot, true), rowFor(tool, [owner], role, index));
      found.push({ owner, call: { client: ADMIN, tool: labelOf(tool), arguments: args }, fields: [] });
    }
  }
  const same = (one: Reading, other: Reading): boolean => JSON.stringify(one.call) === JSON.stringify(other.call);
  return distinct(found, ({ call }) => call).map((reading) => ({
    ...reading,
    fields: found.filter((other) => same(reading, other)).flatMap(({ fields }) => fields),
  }));
}

export class Watch {
  readonly #world: World;
  #readings: Reading[] = [];
  #seen: Leaves[] = [];
  /** Paths, after their tool, that change with no call between two readings. */
  readonly #restless = new Set<string>();

  /** Paths that change when a record is read. */
  readonly #uses = new Set<string>();

  private constructor(world: World) {
    this.#world = world;
  }

  /** A reading is a call too, and may change another owner's data. With `blame`, each is checked for that. */
  static async begin(world: World, blame?: (call: Call, answer: Answer, change: Change) => void): Promise<Watch> {
    const watch = new Watch(world);
    const owners = [OWNERS.north, OWNERS.south, OWNERS.viewed, ...SPARSE_OWNERS.slice(0, world.kinds.length)];
    const all = owners.flatMap((owner) => readingsOf(world, owner));
    const exports = ({ call }: Reading): boolean => holds(call, "{output}");
    const showing: Reading[] = [];
    const silent: Reading[] = [];
    for (const reading of [...all.filter(exports), ...all.filter((each) => !exports(each))]) {
      const { owner, call } = reading;
      const isSparse = SPARSE_OWNERS.includes(owner);
      if (isSparse && showing.some((each) => each.owner === owner)) continue;
      const answer = await world.call(call);
      if (blame) {
        const change = await watch.change(watch.#places((each) => each.owner !== owner));
        if (change) blame(call, answer, change);
        await watch.#lookAfresh();
      }
      const canaries = answer.text.match(CANARIES) ?? [];
      // A reading that shows others' data too would blame their changes on whichever tool came next.
      if (canaries.some((canary) => canary !== canaryOf(owner))) continue;
      if (canaries.length > 0) showing.push(reading);
      else if (!isSparse) silent.push(reading);
      watch.#readings.push(reading);
      watch.#seen.push(leavesOf(answer.text));
    }
    // An export holds all that the others show, for one call.
    const kept = showing.filter((reading) => {
      const exported = showing.find((each) => each.owner === reading.owner && exports(each)) ?? reading;
      if (exported !== reading) exported.fields.push(...reading.fields.filter((field) => field !== EVERY_FIELD));
      return exported === reading;
    });
    const places = watch.#places((reading) => kept.includes(reading) || silent.includes(reading));
    watch.#readings = watch.#readings.filter((_, index) => places.includes(index));
    watch.#seen = watch.#seen.filter((_, index) => places.includes(index));
    // One reading may count as a use that another shows, so all are taken once before any is taken again.
    const round = new Map<Reading, Leaves>();
    for (const reading of watch.#readings)
      if (reading.owner === OWNERS.north) round.set(reading, await watch.#read(reading));
    for (const [reading, leaves] of round) await watch.#learnRestless(reading, leaves);
    if (blame) await watch.#lookAfresh();
    return watch;
  }

  #places(wanted: (reading: Reading) => boolean): number[] {
    return this.#readings.flatMap((reading, index) => (wanted(reading) ? [index] : []));
  }

  async #lookAfresh(): Promise<void> {
    for (const [index, reading] of this.#readings.entries()) this.#seen[index] = await this.#read(reading);
  }

  /** Learns what reading changes in the data that is read, from an owner that is not watched. */
  async learnUses(owner: string, read: () => Promise<void>): Promise<void> {
    const tools = this.#readings.filter((reading) => reading.owner === OWNERS.viewed).map(({ call }) => call.tool);
    const before = new Map<Reading, Leaves>();
    for (const reading of readingsOf(this.#world, owner))
      if (tools.includes(reading.call.tool)) before.set(reading, await this.#read(reading));
    await read();
    for (const [reading, leaves] of before)
      for (const path of differingPaths(leaves, await this.#read(reading))) this.#uses.add(path);
  }

  /** The readings of one closed owner that a row names as its witnesses. */
  witnessesOf(label: string): number[] {
    const row = this.#world.tools.find((tool) => labelOf(tool) === label && writes(tool));
    const named = (row?.witness ?? []).flatMap((witness) => ("tool" in witness ? [witness.tool] : []));
    const first = (name: string): number =>
      this.#readings.findIndex(({ owner, call }) => owner === OWNERS.north && call.tool === name);
    return distinct(named)
      .map(first)
      .filter((index) => index >= 0);
  }

  /** The readings of the owners that have every kind of record. */
  get main(): number[] {
    return this.#places(({ owner }) => !SPARSE_OWNERS.includes(owner));
  }

  /** The first change since the last look, in these readings or in all. */
  async change(only?: number[]): Promise<Change | undefined> {
    for (const [index, reading] of this.#readings.entries()) {
      if (only && !only.includes(index)) continue;
      const before = this.#seen[index] ?? new Map();
      const after = await this.#read(reading);
      this.#seen[index] = after;
      const isData = (path: string): boolean =>
        reading.fields.some((field) => field === EVERY_FIELD || field === keyOf(path));
      // Reading a record may count as a use of it, and callers may read the owner `viewed`.
      const isUse = (path: string): boolean =>
        reading.owner === OWNERS.viewed && (this.#uses.has(path) || USE.test(keyOf(path)));
      const matters = (path: string): boolean =>
        isData(path) || !(this.#restless.has(`${reading.call.tool} ${path}`) || isUse(path));
      const paths = differingPaths(before, after).filter(matters);
      if (paths.length > 0 && !paths.some(isData)) {
        await sleep(TICK_MS);
        for (const other of this.#readings)
          if (other.owner === reading.owner && other !== reading) await this.#read(other);
        await this.#learnRestless(reading, after);
      }
      const path = paths.find(isData) ?? paths.find(matters);
      if (path === undefined) continue;
      const description = `in ${reading.call.tool}, ${describeDifference(path, before, after)}`;
      return { owner: reading.owner, reading: index, description, certain: isData(path) };
    }
    return undefined;
  }

  async #learnRestless(reading: Reading, earlier: Leaves): Promise<void> {
    for (const path of differingPaths(earlier, await this.#read(reading)))
      this.#restless.add(`${reading.call.tool} ${path}`);
  }

  async #read({ call }: Reading): Promise<Leaves> {
    return leavesOf((await this.#world.call(call)).text);
  }
}
