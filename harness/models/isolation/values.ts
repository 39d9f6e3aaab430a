/** The values that are tried in one slot of a tool's arguments. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { scopeArgumentsOf } from "../../catalog/tools.ts";
import { keyOf, type Leaves } from "./leaves.ts";
import { kindsNamed } from "./ledger.ts";
import { OWNERS, SHARED_WORD } from "./owners.ts";
import { distinct, holds } from "./records.ts";
import { choicesOf, LONG_AGO, meaningOf, type Slot, valueAt } from "./slots.ts";
import type { World } from "./world.ts";

const MOST_CHOICES = 12;
const MOST_LEARNED = 48;
const FAR_AHEAD = "2998-02-03T04:05:06+00:00";

/** Each takes another way through a search: too short for an index, found nowhere, a pattern, or a query's syntax. */
const SEARCHES = [SHARED_WORD.slice(0, 2), "nowhere", "%", "*", `${SHARED_WORD}" OR "x`, `nowhere ${SHARED_WORD}`];

export interface Values {
  /** Those likeliest to change what the call does. They are also tried in pairs. */
  likely: unknown[];
  others: unknown[];
  /** The caller's own ID, to stand beside another's in a list. */
  own?: unknown;
}

function isId({ name, about }: Slot): boolean {
  return /(^|_)(id|ref|uuid|number|parent)s?$/.test(name) || /\b(id|ref)s?\b/i.test(about);
}

function idsFor(world: World, tool: AclTool, slot: Slot): Values {
  const { ledger } = world;
  const given = String(valueAt(tool.arguments ?? {}, slot));
  const prefixes = [...`${slot.about} ${given}`.matchAll(/(\w+[:#/-])(<id>|\{\w+\})/g)].map(([, prefix]) => prefix);
  const spell = (id: string): string[] => distinct(prefixes.length > 0 ? prefixes : [""]).map((prefix) => prefix + id);
  const fits = (id: string): boolean =>
    prefixes.length > 0 || typeof ledger.resolve(id) === (slot.type === "string" ? "string" : "number");
  const ids = (role: "own" | "north" | "viewed", every = 1): string[] =>
    distinct(ledger.sample(role).filter(fits), (id) => ledger.resolve(id))
      .filter((_, index) => index % every === 0)
      .flatMap(spell);
  const [first, ...rest] = ids("north");
  return { likely: first ? [first] : [], others: [...rest, ...ids("viewed", 2), ...ids("own", 2)], own: ids("own")[0] };
}

/** What the server itself says under a key like the slot's name, such as the names of its checks, or a cursor. */
function learnedFor({ name }: Slot, said: Leaves): unknown[] {
  const words = [...said].flatMap(([path, values]) => (`_${keyOf(path)}_`.includes(`_${name}_`) ? values : []));
  const usable = words.filter(
    (word) => typeof word === "string" && /^[\w:=+.-]+$/.test(word) && !word.includes("canary0"),
  );
  return distinct(usable).slice(0, MOST_LEARNED);
}

function textsFor(world: World, tool: AclTool, slot: Slot, said: Leaves): Values {
  const quoted = [...slot.about.matchAll(/'([\w@-]+)'/g)].map(([, word]) => word).slice(0, MOST_CHOICES);
  const searched = slot.path.length === 1 && world.requiredOf(tool).includes(slot.argument);
  const ids = isId(slot) ? idsFor(world, tool, slot) : undefined;
  const texts = [OWNERS.north, "", ...quoted, ...learnedFor(slot, said), ...(searched ? SEARCHES : ["%"])];
  return { likely: [...(ids?.likely ?? []), SHARED_WORD], others: [...(ids?.others ?? []), ...texts], own: ids?.own };
}

function numbersFor({ schema }: Slot): Values {
  const { minimum = -1, maximum = 1000 } = schema as { minimum?: number; maximum?: number };
  return { likely: [], others: [maximum, minimum, ...[0, 1].filter((each) => each > minimum && each < maximum)] };
}

/** `said` is the reply to a plain call of the tool. */
export function valuesFor(world: World, tool: AclTool, slot: Slot, said: Leaves): Values {
  const given = valueAt(tool.arguments ?? {}, slot);
  const choices = choicesOf(slot.schema)?.slice(0, MOST_CHOICES);
  if (choices) return { likely: choices.slice(-1), others: choices.slice(0, -1) };
  if (slot.type === "boolean") {
    const usual = Boolean(given ?? slot.schema.default);
    return { likely: [!usual], others: slot.schema.default === undefined ? [usual] : [] };
  }
  if (holds(given, "{input}")) {
    const exports = ["own", "viewed", "north", "north:own", "own:north", "own:viewed"].map(
      (each) => `{export:${each}}`,
    );
    return { likely: ["{export:north:own}"], others: ["{input:north}", "{input:viewed}", ...exports] };
  }
  if (kindsNamed(tool, given ?? null).length > 0) return idsFor(world, tool, slot);
  const meaning = holds(given, "{output}") || holds(given, "{database}") ? "address" : meaningOf(slot);
  if (meaning === "time")
    return { likely: [/before|until|end/.test(slot.name) ? FAR_AHEAD : "2000-01-01"], others: [LONG_AGO, FAR_AHEAD] };
  if (meaning) return { likely: meaning === "path" ? ["{output}"] : [], others: [] };
  if (slot.type === "string") return textsFor(world, tool, slot, said);
  if (slot.type === "object") {
    const scopes = world.tools.flatMap(scopeArgumentsOf).map((argument) => [argument, OWNERS.north]);
    return { likely: [Object.fromEntries(scopes)], others: [{}] };
  }
  return isId(slot) && slot.schema.default === undefined && slot.schema.maximum === undefined
    ? idsFor(world, tool, slot)
    : numbersFor(slot);
}
