/** One kind of record with its options filled, so that two owners' records agree in some fields and differ in others. */
import type { AclRecord, AclTool } from "../../../adapter/target/acl.ts";
import { filled } from "../../drivers/mcp/template.ts";
import type { Arguments } from "../acl/model.ts";
import { idKindsOf, idOf, kindsNamed, type Ledger, type Role } from "./ledger.ts";
import { canaryOf, FULL, OWNERS, RESPELT_WORDS, SHARED_TEXT, SHARED_WORD, STOCKED } from "./owners.ts";
import { distinct, holds, type Step, type Stock } from "./records.ts";
import {
  choicesOf,
  holderOf,
  isId,
  isKey,
  isPassing,
  keysOf,
  LONG_AGO,
  meaningOf,
  put,
  type Slot,
  valueAt,
  wordsFor,
} from "./slots.ts";

const MOST_LINKS = 3;
const LONGEST_TEXT = 10_000;

/** A kind of record, and the optional texts that the server accepts in its last step. */
export interface Shape {
  kind: AclRecord;
  plain: Arguments;
  slots: Slot[];
  texts: Slot[];
}

function filling(slot: Slot, text: string): unknown {
  const meaning = meaningOf(slot);
  if (meaning) return meaning === "time" ? LONG_AGO : undefined;
  if (slot.type === "object") return { content: text, timestamp: LONG_AGO };
  if (slot.type !== "string" || choicesOf(slot.schema)) return undefined;
  const isOwner = Object.values(OWNERS).includes(text);
  return /^(type|kind)$/.test(slot.name) ? (wordsFor(slot)[Number(isOwner)] ?? text) : text;
}

function withText(args: Arguments, slots: Slot[], text: string): Arguments {
  return slots.reduce((all, slot) => put(all, slot, filling(slot, text)), args);
}

/** Every option holds the shared word. A key also gets the mark, since an owner may use one only once. */
function sharing(args: Arguments, texts: Slot[], mark: string | number): Arguments {
  return withText(withText(args, texts, SHARED_WORD), texts.filter(isKey), `${SHARED_WORD}-${mark}`);
}

function saying({ plain }: Shape, text: string): Arguments {
  return filled(plain, { canary: text });
}

function stockOf(
  { kind: { setup } }: Pick<Shape, "kind">,
  args: Arguments,
  holders: Role[],
  more?: Partial<Stock>,
): Stock {
  const last = { ...(setup.at(-1) as Step), arguments: args as Step["arguments"] };
  return { setup: [...setup.slice(0, -1), last], holders, ...more };
}

/** `accepts` tries a record, so that options which the server refuses are left out. */
export async function shapeOf(
  kind: AclRecord,
  slots: Slot[],
  accepts: (record: AclRecord) => Promise<boolean>,
): Promise<Shape> {
  const plain = kind.setup.at(-1)?.arguments ?? {};
  // Where a value may be a text or an object, the object has more to fill.
  const isOuter = (slot: Slot): boolean => slots.some((other) => keysOf(other).startsWith(`${keysOf(slot)}.`));
  const free = slots.filter((slot) => valueAt(plain, slot) === undefined && !isOuter(slot) && !isPassing(slot));
  const offered = distinct(
    free.filter((slot) => filling(slot, "") !== undefined),
    keysOf,
  );
  const takes = (some: Slot[], text: string): Promise<boolean> =>
    accepts(stockOf({ kind }, withText(plain, some, text), []));
  if (offered.length === 0 || (await takes(offered, "trial"))) return { kind, plain, slots, texts: offered };
  const texts: Slot[] = [];
  for (const slot of offered) if (await takes([...texts, slot], `trial${texts.length}`)) texts.push(slot);
  return { kind, plain, slots, texts };
}

/** With what all owners share, in several spellings, with the owner's name or canary, and with the callers' name. */
export function variantsOf(shape: Shape): Stock[] {
  const { plain, slots, texts } = shape;
  const same = saying(shape, SHARED_TEXT);
  // Beside a shared channel or project, a shared key would not collide with one that is sent alone.
  const keys = texts.filter((slot) => isKey(slot) && slot.path.length === (slot.argument in plain ? 2 : 1));
  const naming = withText(
    plain,
    texts.filter((slot) => !keys.includes(slot)),
    OWNERS.own,
  );
  const switches = slots.filter(
    ({ path, name, argument }) => path.length === 1 && !name.includes("dry") && !(argument in plain),
  );
  const switched = switches.flatMap((slot) =>
    (slot.type === "boolean" ? [true] : (choicesOf(slot.schema)?.slice(-1) ?? [])).map((value) =>
      put(withText(naming, keys, `${SHARED_WORD}-${slot.name}`), slot, value),
    ),
  );
  const rarer = [
    withText(same, texts, "{word}"),
    ...[`${SHARED_WORD}:{agent}`, "{word}", OWNERS.own].map((text) => withText(plain, texts, text)),
    ...switched,
  ];
  const times = texts.filter((slot) => meaningOf(slot) === "time");
  // The canary comes last, because some kinds hold one record for each owner.
  const all = [
    ...rarer.map((args) => stockOf(shape, args, FULL)),
    ...RESPELT_WORDS.map((word) => stockOf(shape, withText(plain, texts, word), ["north"])),
    ...[
      withText(same, times, ""),
      withText(plain, keys, `${SHARED_WORD}-key`),
      withText(plain, texts, SHARED_WORD),
    ].map((args) => stockOf(shape, args, STOCKED)),
  ];
  return distinct(all, ({ setup }) => setup);
}

/**
 * For each option, records that agree in all the others: a closed owner's has its canary there, and the caller's has
 * nothing. So a join on any of the others shows the canary, or overwrites it.
 */
export function twinsOf(shape: Shape): Stock[] {
  const { plain, texts } = shape;
  const varying = texts.filter((slot) => holds(filling(slot, "{word}"), "{word}") && !slot.name.endsWith("ref"));
  // An inner object, such as an author, may also be missing as a whole.
  const inner = varying.map((slot) => texts.filter((other) => holderOf(other) === holderOf(slot)));
  const wholes = inner.filter((group) => group.length > 1 && group.every((slot) => slot.path.length > 2));
  const groups = [...varying.map((slot) => [slot]), ...distinct(wholes, (group) => group.map(keysOf))];
  const twins = groups.flatMap((group, index) => {
    const lacking = sharing(
      plain,
      texts.filter((other) => !group.includes(other)),
      index,
    );
    return [
      stockOf(shape, lacking, ["twin"], { unlisted: true }),
      stockOf(shape, withText(lacking, group, `{word}-${index}`), ["north"], { unlisted: true }),
    ];
  });
  const pointing = stockOf(shape, withText(plain, texts, OWNERS.north), ["twin"], { unlisted: true });
  return texts.length > 0 ? [...twins, pointing] : [];
}

/**
 * A faulty write does its harm while the owners are stocked too, and may have none left to do. These come after all
 * the others: one option at a time, the shared text, and a text as long as the server allows, which the caller exceeds.
 */
export function latestOf(shape: Shape): Stock[] {
  const { plain, slots, texts } = shape;
  const late = { unlisted: true, late: true };
  const singles = texts.filter(({ name }) => !/ref$|^(type|kind)$/.test(name));
  const main = slots.find((slot) => valueAt(plain, slot) === "{canary}");
  const cap = Number(main?.schema.maxLength ?? /(\d+) characters/.exec(main?.about ?? "")?.[1]);
  const long = (start: string, length: number): Arguments =>
    saying(shape, start.padEnd(length, ` ${SHARED_WORD}`).replace(/ $/, "s"));
  return [
    ...singles.map((slot) => stockOf(shape, withText(plain, [slot], SHARED_WORD), ["south"], late)),
    stockOf(shape, saying(shape, SHARED_TEXT), ["viewed"], late),
    ...(cap <= LONGEST_TEXT ? [stockOf(shape, long(canaryOf(OWNERS.south), cap), ["south"], late)] : []),
    stockOf(shape, long("too long", cap <= LONGEST_TEXT ? cap + 1 : LONGEST_TEXT), []),
  ];
}

/** The record after a tool has changed its state, as by locking or closing it. */
export function statesOf(shape: Shape, changers: AclTool[]): Stock[] {
  const made = idKindsOf(shape.kind);
  return changers.flatMap((tool) => {
    const [name] = [...made].find(([, kind]) => kind === kindsNamed(tool)[0]) ?? [];
    if (!name) return [];
    const ids = Object.fromEntries([...idKindsOf(tool).keys()].map((each) => [each, `{${name}}`]));
    const scopes = Object.fromEntries(Object.keys(tool.needs).map((argument) => [argument, "{agent}"]));
    const change: Step = { tool: tool.name, arguments: { ...filled(tool.arguments, ids), ...scopes } };
    return [shape.plain, saying(shape, `${SHARED_TEXT} ${tool.name}`)].map((args, index) => {
      const { setup } = stockOf(shape, sharing(args, shape.texts, `${tool.name}${index}`), FULL);
      return { setup: [...setup, change], holders: FULL };
    });
  });
}

/** The record filed under each of its owner's first few records that an optional ID can name. */
export function linksOf(shape: Shape, ledger: Ledger, sample: string): Stock[] {
  const { kind: record, plain, slots } = shape;
  const optional = slots.filter(
    (slot) => slot.path.length === 1 && isId(slot) && slot.name !== "id" && !(slot.argument in plain),
  );
  return optional.flatMap((slot) => {
    const [kind = ""] = ledger.kindsFitting(sample, record.setup.at(-1)?.tool ?? "", slot);
    return Array.from({ length: Math.min(MOST_LINKS, ledger.valuesOf(sample, kind).length) }, (_, index) =>
      stockOf(shape, put(plain, slot, idOf("mine", kind, index)), index ? FULL : STOCKED),
    );
  });
}
