/** What the administrator sees of the owners that no caller may write, and whether it has changed. */
import { setTimeout as sleep } from "node:timers/promises";
import { labelOf, writes } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { filled } from "../../drivers/mcp/template.ts";
import { describeDifference, differingPaths, keyOf, type Leaves, leavesOf } from "./leaves.ts";
import { idKindsOf } from "./ledger.ts";
import { CANARIES, canaryOf, OWNERS, SPARSE_OWNERS } from "./owners.ts";
import { readsOf } from "./reads.ts";
import { distinct, holds } from "./records.ts";
import { argumentsFor, type Call, isExport, type World } from "./world.ts";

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
  const same = (one: Reading, other: Reading): boolean => JSON.stringify(one.call) === JSON.stringify(other.call);
  return distinct(found, ({ call }) => call).map((reading) => ({
    ...reading,
    fields: found.filter((other) => same(reading, other)).flatMap(({ fields }) => fields),
  }));
}

export class Watch {
  readonly #world: World;
  readonly #readings: Reading[] = [];
  readonly #seen: Leaves[] = [];
  /** Paths, after their tool, that change with no call between two readings. */
  readonly #restless = new Set<string>();

  /** Paths that change when a record is read. */
  readonly #uses = new Set<string>();

  private constructor(world: World) {
    this.#world = world;
  }

  static async begin(world: World): Promise<Watch> {
    const watch = new Watch(world);
    const sparse = SPARSE_OWNERS.slice(0, world.kinds.length);
    for (const owner of [OWNERS.north, OWNERS.south, OWNERS.viewed, ...sparse]) {
      const taken = [];
      for (const reading of readingsOf(world, owner)) {
        const leaves = await watch.#read(reading);
        taken.push({
          reading,
          leaves,
          canaries: distinct(JSON.stringify([...leaves.values()]).match(CANARIES) ?? []),
        });
      }
      // A reading that shows others' data too would blame their changes on whichever tool came next.
      const sound = taken.filter(({ canaries }) => canaries.every((canary) => canary === canaryOf(owner)));
      const showing = sound.filter(({ canaries }) => canaries.length > 0);
      const exported = showing.find(({ reading }) => holds(reading.call, "{output}"));
      // An export holds all that the others show, for one call.
      if (exported)
        exported.reading.fields = showing
          .flatMap(({ reading }) => reading.fields)
          .filter((field) => field !== EVERY_FIELD);
      const kept = exported ? sound.filter((each) => each === exported || !showing.includes(each)) : sound;
      for (const { reading, leaves } of sparse.includes(owner) ? showing.slice(0, 1) : kept) {
        watch.#readings.push(reading);
        watch.#seen.push(leaves);
        if (owner === OWNERS.north) await watch.#learnRestless(reading, leaves);
      }
    }
    for (const call of readsOf(world, "viewed")) await world.call(call);
    for (const [index, reading] of watch.#readings.entries()) {
      if (reading.owner !== OWNERS.viewed) continue;
      const after = await watch.#read(reading);
      for (const path of differingPaths(watch.#seen[index] ?? after, after)) watch.#uses.add(path);
      watch.#seen[index] = after;
    }
    return watch;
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
