/** Splits a plan between machines. Each computes the same split, and keeps its own part. */
import { groupsOf } from "../../harness/groups.ts";
import type { Shard } from "../options.ts";
import type { PlannedCase } from "./types.ts";

/** Cases that must meet on one machine: a group, and a refusal with its twin. */
function families(cases: PlannedCase[]): PlannedCase[][] {
  const parents = new Map<string, string>();
  const rootOf = (name: string): string => {
    let root = name;
    while (parents.has(root)) root = parents.get(root) as string;
    if (root !== name) parents.set(name, root);
    return root;
  };
  const join = (a: string, b: string): void => {
    if (rootOf(a) !== rootOf(b)) parents.set(rootOf(a), rootOf(b));
  };
  for (const { surface, id, twin, group } of cases) {
    if (twin) join(`${surface} ${id}`, `${surface} ${twin}`);
    if (group) join(`${surface} ${id}`, `${surface} group ${group}`);
  }
  return [...groupsOf(cases, ({ surface, id }) => rootOf(`${surface} ${id}`)).values()];
}

/** Each kind of case is dealt out on its own, largest family first, so that shards are even in time and in number. */
export function shardOf(cases: PlannedCase[], { index, count }: Shard): PlannedCase[] {
  const sized = families(cases).map((members) => ({
    members,
    kind: `${members[0]?.surface} ${members.some(({ sampled }) => sampled)} ${members.every(({ skip }) => skip)}`,
    size: members.reduce((sum, { backends }) => sum + backends.length, 0),
  }));
  const shards = Array.from({ length: count }, () => ({ total: 0, loads: new Map<string, number>() }));
  const own = new Set<PlannedCase>();
  for (const { members, kind, size } of sized.sort((a, b) => b.size - a.size)) {
    const load = (shard: (typeof shards)[number]): number => shard.loads.get(kind) ?? 0;
    const lightest = shards.reduce((a, b) => ((load(b) - load(a) || b.total - a.total) < 0 ? b : a));
    lightest.loads.set(kind, load(lightest) + size);
    lightest.total += size;
    if (lightest === shards[index - 1]) for (const member of members) own.add(member);
  }
  return cases.filter((each) => own.has(each));
}
