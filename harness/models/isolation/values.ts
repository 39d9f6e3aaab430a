/** The values that are tried in one slot of a tool's arguments. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { NO_SUCH_ID } from "../acl/fixture.ts";
import { keyOf, type Leaves } from "./leaves.ts";
import { idKindsOf, kindsNamed, type Role } from "./ledger.ts";
import { OWNERS, SHARED_TEXT, SHARED_WORD } from "./owners.ts";
import { distinct, holds } from "./records.ts";
import { choicesOf, isId, isKey, isPassing, LONG_AGO, meaningOf, type Slot, valueAt, wordsFor } from "./slots.ts";
import type { World } from "./world.ts";

const MOST_CHOICES = 12;
const MOST_LEARNED = 48;
const FAR_AHEAD = "2998-02-03T04:05:06+00:00";

/** Each takes another way through a search: too short for an index, found nowhere, a pattern, or a query's syntax. */
const SEARCHES = [
  SHARED_WORD.slice(0, 2),
  "nowhere",
  "%",
  "*",
  `${SHARED_WORD}" OR "x`,
  `nowhere ${SHARED_WORD}`,
  "zz ha qq",
  SHARED_WORD.toUpperCase(),
];
/** A filter may take a prefix or a list. */
const FILTERS = [`${SHARED_WORD}:`, `nowhere,${SHARED_WORD}`];

export interface Values {
  /** Those likeliest to change what the call does. They are also tried in pairs. */
  likely: unknown[];
  others: unknown[];
  /** These hide nothing that another argument does, so one call carries the first of every slot, and so on. */
  packed?: unknown[];
  /** Also tried where the caller has little or nothing to find. */
  searches?: unknown[];
  /** Only matters if the administrator has just sent the same. */
  primed?: unknown[];
  /** For a slot that names a record: one and all of the caller's, and all of a closed owner's. */
  ids?: { own: unknown; everyOwn: unknown[]; closed: unknown[]; sample: unknown[] };
}

/** The kinds of record that a slot may name: the row's, else those named like it, else all of its type. */
function kindsFor({ ledger, tools }: World, tool: AclTool, slot: Slot, spelt: boolean): string[] {
  const given = kindsNamed(tool, valueAt(tool.arguments ?? {}, slot) ?? null);
  const declared = tools.flatMap((each) => [...idKindsOf(each).values()]);
  if (spelt) return ledger.kindsOf(OWNERS.north).filter((kind) => declared.includes(kind));
  return given.length > 0 ? given : ledger.kindsFitting(OWNERS.north, tool.name, slot);
}

/** What goes before an ID to tell its kind, such as `mem:`. */
export function prefixesFor(tool: AclTool, slot: Slot): string[] {
  const hints = slot.type === "string" ? `${valueAt(tool.arguments ?? {}, slot)} ${slot.about}` : "";
  return distinct([...hints.matchAll(/(\w+[:#/-])(<id>|\{\w+\})/g)].map(([, prefix = ""]) => prefix));
}

function idsFor(world: World, tool: AclTool, slot: Slot): Values {
  const prefixes = prefixesFor(tool, slot);
  const kinds = kindsFor(world, tool, slot, prefixes.length > 0);
  const ids = (role: Role, pick: (all: string[]) => string[]): string[] =>
    kinds
      .flatMap((kind) => pick(world.ledger.all(role, kind)))
      .flatMap((id) => (prefixes.length > 0 ? prefixes.map((prefix) => prefix + id) : id));
  const [first, ...rest] = ids("north", (all) => distinct([...all.slice(0, 1), ...all.slice(-1)]));
  const own = ids("own", (all) => all.slice(-1));
  // An ID that names nothing may be taken for a name, for no ID at all, or as a reason to suggest others.
  const unknown =
    slot.type === "string" ? prefixes.map((prefix) => `${prefix}${SHARED_WORD}:${OWNERS.north}`) : [0, NO_SUCH_ID];
  return {
    likely: first ? [first] : [],
    others: [...rest, ...ids("viewed", (all) => all.slice(0, 1)), ...own, ...unknown],
    primed: ids("busy", (all) => all.slice(0, 1)),
    ids: first
      ? {
          own: own[0],
          everyOwn: ids("own", (all) => all),
          closed: ids("north", (all) => all),
          sample: ids("north", (all) => all.slice(0, 1)),
        }
      : undefined,
  };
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
  if (isPassing(slot)) return { likely: [], others: [], primed: [SHARED_WORD] };
  const ids = isId(slot) ? idsFor(world, tool, slot) : undefined;
  const required = slot.path.length === 1 && world.requiredOf(tool).includes(slot.argument);
  if (ids?.ids && slot.path.length > 1) return { ...ids, others: [...ids.others, SHARED_WORD] };
  const isGiven = typeof valueAt(tool.arguments ?? {}, slot) === "string";
  const written = isGiven ? ["", " ", SHARED_TEXT, SHARED_WORD.toUpperCase()] : [];
  const odd = writes(tool) ? written : required ? [""] : slot.path.length === 1 ? FILTERS : [];
  // A guard and a handler may disagree on how a mode is spelt.
  const modes = isGiven && writes(tool) ? wordsFor(slot).map((word) => String(word).toUpperCase()) : [];
  const words = [OWNERS.north, ...wordsFor(slot), ...modes];
  // A filter hides what another would find, and a key that is taken ends a write early.
  const packs = writes(tool) && !isGiven && !isKey(slot);
  const searches = required && !writes(tool) ? SEARCHES : [];
  // What the set-ups store under this name, such as a shortcut, is what a filter can find.
  const literals = world.kinds.flatMap(({ setup }) => setup.map((step) => step.arguments?.[slot.argument]));
  const known = distinct(literals.filter((text) => typeof text === "string" && !text.includes("{")));
  return {
    likely: [
      ...(ids?.likely ?? []),
      ...(slot.path.length === 1 ? known : []),
      ...(isKey(slot) ? [`${SHARED_WORD}-key`] : []),
      SHARED_WORD,
    ],
    others: [...(ids?.others ?? []), ...odd, ...(packs ? [] : words), ...learnedFor(slot, said)],
    packed: [
      ...(required || isGiven || slot.path.length > (writes(tool) ? 2 : 1) ? [] : [""]),
      ...(packs ? words : []),
    ],
    // No earlier call has searched for this part of the word.
    primed: [...(ids?.primed ?? []), ...(searches.length > 0 ? [SHARED_WORD.slice(1)] : [])],
    searches,
    ids: ids?.ids,
  };
}

function numbersFor({ schema }: Slot, tool: AclTool): Values {
  // A reading tool may take another way past a cap of its own. A writing one might do that much work.
  const { minimum = -1, maximum = writes(tool) ? 100 : 100_000 } = schema as { minimum?: number; maximum?: number };
  const between = [1, 30, 0].filter((each) => each > minimum && each < maximum);
  return {
    likely: [],
    others: [],
    packed: [maximum, minimum, ...between.slice(0, schema.maximum === undefined ? 3 : 1)],
  };
}

/** `said` is the reply to a plain call of the tool. */
export function valuesFor(world: World, tool: AclTool, slot: Slot, said: Leaves): Values {
  const given = valueAt(tool.arguments ?? {}, slot);
  const choices = choicesOf(slot.schema)?.slice(0, MOST_CHOICES);
  if (choices) return { likely: choices.slice(-1), others: choices.slice(0, -1) };
  if (slot.type === "boolean") {
    const usual = Boolean(given ?? slot.schema.default);
    return { likely: [!usual], others: [], packed: slot.schema.default === undefined ? [usual] : [] };
  }
  if (holds(given, "{input}")) {
    const exports = ["own", "viewed", "north", "north:own", "own:north", "own:viewed"].map(
      (each) => `{export:${each}}`,
    );
    return {
      likely: ["{export:north:own}"],
      others: ["{input:north}", "{input:viewed}", ...exports, "{flipped:north:own}", "{flipped:viewed}"],
    };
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
  return isId(slot) ? idsFor(world, tool, slot) : numbersFor(slot, tool);
}
