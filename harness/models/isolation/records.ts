/** The ways of giving an owner data: each tool's set-up, the profile's `records`, and those with every option filled. */
import type { AclRecord, AclTool } from "../../../adapter/target/acl.ts";
import { isUnscoped, scopeArgumentsOf } from "../../catalog/tools.ts";
import type { Arguments } from "../acl/model.ts";
import { idOf, type Ledger } from "./ledger.ts";
import { OWNERS, SHARED_TEXT, SHARED_WORD } from "./owners.ts";
import { choicesOf, isId, isPassing, keysOf, LONG_AGO, meaningOf, put, type Slot, valueAt, wordsFor } from "./slots.ts";

type Step = AclRecord["setup"][number];

const MOST_LINKS = 3;

export function holds(template: unknown, placeholder: string): boolean {
  return JSON.stringify(template ?? null).includes(placeholder);
}

/** The last of those that are alike stays, in its own place. */
export function distinct<T>(items: T[], by: (item: T) => unknown = (item) => item): T[] {
  const last = new Map(items.map((item, index) => [JSON.stringify(by(item)), index]));
  return [...last.values()].sort((one, other) => one - other).map((index) => items[index] as T);
}

/** A set-up that acts on the whole server, such as a pause, is no record. */
export function setupsOf(tools: AclTool[]): AclRecord[] {
  const scoped = tools.filter((tool) => !isUnscoped(tool) && scopeArgumentsOf(tool).length > 0 && !tool.undo);
  return distinct(
    scoped.flatMap(({ setup, input }) =>
      setup ? [{ setup, input: holds(setup, "{input}") ? input : undefined }] : [],
    ),
  );
}

/** The shortest way of making each kind of record that holds text, cut after the step that makes it. */
export function kindsOf(records: AclRecord[]): AclRecord[] {
  const ways = records.flatMap(({ setup }) =>
    setup.flatMap((step, index) => (holds(step, "{canary}") ? [{ setup: setup.slice(0, index + 1) }] : [])),
  );
  const longestFirst = ways.sort((one, other) => JSON.stringify(other).length - JSON.stringify(one).length);
  return distinct(longestFirst, ({ setup }) => setup.at(-1)?.tool);
}

function filling(slot: Slot, text: string): unknown {
  const meaning = meaningOf(slot);
  if (meaning) return meaning === "time" ? LONG_AGO : undefined;
  if (slot.type === "object") return { note: text };
  if (slot.type !== "string" || choicesOf(slot.schema)) return undefined;
  return /^(type|kind)$/.test(slot.name) ? (wordsFor(slot)[text === OWNERS.own ? 1 : 0] ?? text) : text;
}

function withText(args: Arguments, slots: Slot[], text: string): Arguments {
  return slots.reduce((all, slot) => put(all, slot, filling(slot, text)), args);
}

/**
 * One kind of record with its options filled: with what all owners share, with the owner's name, its canary,
 * and the callers' own name.
 * `accepts` tries a last step, so that options which the server refuses are left out.
 */
export async function variantsOf(
  { setup }: AclRecord,
  slots: Slot[],
  accepts: (record: AclRecord) => Promise<boolean>,
): Promise<AclRecord[]> {
  const last = setup.at(-1) as Step;
  const plain = last.arguments ?? {};
  const record = (args: Arguments): AclRecord => ({
    setup: [...setup.slice(0, -1), { ...last, arguments: args as Step["arguments"] }],
  });
  // Where a value may be a text or an object, the object has more to fill.
  const isOuter = (slot: Slot): boolean => slots.some((other) => keysOf(other).startsWith(`${keysOf(slot)}.`));
  const free = slots.filter((slot) => valueAt(plain, slot) === undefined && !isOuter(slot) && !isPassing(slot));
  let texts = distinct(
    free.filter((slot) => filling(slot, "") !== undefined),
    keysOf,
  );
  if (texts.length > 0 && !(await accepts(record(withText(plain, texts, "trial"))))) {
    const offered = texts;
    texts = [];
    for (const slot of offered)
      if (await accepts(record(withText(plain, [...texts, slot], `trial${texts.length}`)))) texts.push(slot);
  }
  const twin: Arguments = JSON.parse(JSON.stringify(plain).replaceAll("{canary}", SHARED_TEXT));
  const switches = free.filter((slot) => slot.path.length === 1 && !slot.name.includes("dry"));
  const turned = switches.flatMap((slot) =>
    (slot.type === "boolean" ? [true] : (choicesOf(slot.schema)?.slice(-1) ?? [])).map((value) => ({ slot, value })),
  );
  const switched = (args: Arguments): Arguments[] => turned.map(({ slot, value }) => put(args, slot, value));
  const naming = withText(plain, texts, OWNERS.own);
  // Beside a shared channel or project, a shared key would not collide with one that is sent alone.
  const keys = texts.filter(
    ({ name, argument, path }) => /^(id|key|name|slug)$/.test(name) && path.length === (argument in plain ? 2 : 1),
  );
  const withTexts = [
    withText(twin, texts, "{word}"),
    withText(plain, keys, `${SHARED_WORD}-key`),
    ...[SHARED_WORD, `${SHARED_WORD}:{agent}`, "{word}"].map((text) => withText(plain, texts, text)),
    naming,
    ...switched(
      withText(
        plain,
        texts.filter((slot) => !keys.includes(slot)),
        OWNERS.own,
      ),
    ),
  ];
  const times = texts.filter((slot) => meaningOf(slot) === "time");
  // The canary comes last, because some kinds hold one record for each owner.
  return distinct([withText(twin, times, ""), ...switched(plain), ...withTexts, plain]).map(record);
}

/** One kind of record, filed under each of its owner's first few records that an optional ID can name. */
export function linksOf({ setup }: AclRecord, slots: Slot[], ledger: Ledger, sample: string): AclRecord[] {
  const last = setup.at(-1) as Step;
  const plain = last.arguments ?? {};
  const optional = slots.filter(
    (slot) => slot.path.length === 1 && isId(slot) && slot.name !== "id" && !(slot.argument in plain),
  );
  return optional.flatMap((slot) => {
    const [kind] = ledger.kindsFitting(sample, last.tool, slot);
    const count = kind ? Math.min(MOST_LINKS, ledger.valuesOf(sample, kind).length) : 0;
    return Array.from({ length: count }, (_, index) => {
      const args = put(plain, slot, idOf("mine", kind as string, index)) as Step["arguments"];
      return { setup: [...setup.slice(0, -1), { ...last, arguments: args }] };
    });
  });
}
