/** The places in a tool's published schema where a value can go. */
import type { Arguments } from "../acl/model.ts";
import { SHARED_WORD } from "./owners.ts";

/** What is read of a JSON Schema. A server may publish anything, so each field is checked where it is used. */
export type Schema = Record<string, unknown>;

export interface Slot {
  /** The argument that it is, or lies within. */
  argument: string;
  /** The nearest property's name, in snake case. */
  name: string;
  /** Its description, or that of what holds it. */
  about: string;
  type: string;
  schema: Schema;
  /** Each step is a property of an object, or without a key the first item of a list. */
  path: { key?: string; holder: Schema }[];
}

const DEEPEST = 5;
const MOST_ITEMS = 100;
const MOST_WORDS = 12;
const MOST_SLOTS = 60;

const PATH = /(^|[^a-z])(path|file|filename|dir|directory|dest|destination)s?([^a-z]|$)/i;
const ADDRESS =
  /(^|[^a-z])(ur[li]|iri|link|host|hostname|endpoint|address|ipv[46]|port|webhook|callback|e?mail|phone|recipient|command|cmd|script|sql)s?([^a-z]|$)/i;
const TIME = /(^|[^a-z])(time|timestamp|date|after|before|since|until|at|iso)([^a-z]|$)/i;

export const LONG_AGO = "2001-02-03T04:05:06+00:00";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The schemas that a value may follow, each of one type. */
function branchesOf(schema: unknown, root: Schema, depth = 0): Schema[] {
  if (!isObject(schema) || depth > DEEPEST) return [];
  const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
  const referred =
    typeof $ref === "string" ? [$ref.split("/").reduce((at, key) => (key === "#" ? root : Object(at)[key]), {})] : [];
  const inner = [...referred, ...listIn(anyOf), ...listIn(oneOf), ...listIn(allOf)];
  if (inner.length > 0)
    return inner.flatMap((each) => branchesOf(each, root, depth + 1)).map((branch) => ({ ...rest, ...branch }));
  const types = [rest.type ?? (rest.properties ? "object" : "string")].flat();
  return types.filter((type) => type !== "null").map((type) => ({ ...rest, type }));
}

export function slotsOf(root: Schema): Slot[] {
  const slots: Slot[] = [];
  function visit(given: unknown, path: Slot["path"], outer: string): void {
    for (const schema of branchesOf(given, root)) {
      if (path.length > DEEPEST || slots.length === MOST_SLOTS) return;
      const about = typeof schema.description === "string" && path.length > 0 ? schema.description : outer;
      if (schema.type === "array") visit(schema.items ?? {}, [...path, { holder: schema }], about);
      else if (isObject(schema.properties)) {
        const properties = Object.entries(schema.properties).map(([key, inner]) => [key, branchesOf(inner, root)[0]]);
        const holder = { ...schema, properties: Object.fromEntries(properties) };
        for (const [key, inner] of Object.entries(schema.properties)) visit(inner, [...path, { key, holder }], about);
      } else if (path[0]?.key !== undefined) {
        const name = String(path.findLast(({ key }) => key)?.key).replace(/(?<=[a-z])(?=[A-Z])/g, "_");
        slots.push({ argument: path[0].key, name: name.toLowerCase(), about, type: String(schema.type), schema, path });
      }
    }
  }
  visit(root, [], "");
  return slots;
}

/** An argument that is just "an object" takes the shape that another tool gives to its argument of that name. */
export function completed(root: Schema, others: Schema[]): Schema {
  const properties = Object.entries(Object(root.properties)).map(([key, schema]) => {
    const isOpen = isObject(schema) && schema.type === "object" && !schema.properties;
    const shaped = others.map((other) => Object(other.properties)[key]).find((each) => isObject(each?.properties));
    return [key, (isOpen && shaped) || schema];
  });
  return { ...root, properties: Object.fromEntries(properties) };
}

export function choicesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** What a slot stands for, where that limits what may be sent. An address is never sent, and a path only in scratch. */
export function meaningOf({
  name,
  about,
  schema,
}: Pick<Slot, "name" | "about" | "schema">): "path" | "address" | "time" | undefined {
  if (choicesOf(schema) || schema.type === "boolean") return undefined;
  const label = `${name} ${typeof schema.format === "string" ? schema.format : ""}`;
  const said = `${label} ${about.split(/[.;:(—]/)[0]}`;
  if (ADDRESS.test(schema.type === "string" ? said : label)) return "address";
  if (schema.type !== "string") return undefined;
  if (PATH.test(said)) return "path";
  return TIME.test(label) || /ISO.8601/.test(about.slice(0, 20)) ? "time" : undefined;
}

/** The least value that fits, for what a slot's holder requires beside it. */
function plainest(schema: unknown, name: string): unknown {
  if (!isObject(schema)) return SHARED_WORD;
  const [choice] = choicesOf(schema) ?? [];
  if (choice !== undefined) return choice;
  const meaning = meaningOf({ name, about: String(schema.description ?? ""), schema });
  if (meaning) return { path: "{output}", address: undefined, time: LONG_AGO }[meaning];
  if (schema.type === "object") {
    const required = listIn(schema.required).map(String);
    return Object.fromEntries(required.map((key) => [key, plainest(Object(schema.properties)[key], key)]));
  }
  if (schema.type === "integer" || schema.type === "number") return schema.minimum ?? 1;
  return schema.type === "array" ? [] : schema.type === "boolean" ? false : SHARED_WORD;
}

/** `values` go side by side in the nearest list around the slot. Without one, the last is used. */
export function put(args: Arguments, { path }: Slot, ...values: unknown[]): Arguments {
  const nearestList = path.findLastIndex(({ key }) => key === undefined);
  function into(current: unknown, depth: number, value: unknown): unknown {
    const step = path[depth];
    if (!step) return value;
    if (step.key === undefined) {
      // A pair of numbers is a range.
      const start = step.holder.minItems === 2 && values.length === 1 && typeof value === "number" ? [0] : [];
      const items =
        depth === nearestList ? [...start, ...values].slice(0, Number(step.holder.maxItems ?? MOST_ITEMS)) : [value];
      return items.map((each) => into(listIn(current)[0], depth + 1, each));
    }
    const holder = isObject(current) ? current : (plainest(step.holder, "") as Arguments);
    return { ...holder, [step.key]: into(holder[step.key], depth + 1, value) };
  }
  return into(args, 0, values.at(-1)) as Arguments;
}

export function valueAt(args: Arguments, { path }: Slot): unknown {
  return path.reduce<unknown>((at, { key }) => Object(at)[key ?? 0], args);
}

export function isInList({ path }: Slot): boolean {
  return path.some(({ key }) => key === undefined);
}

/** Such as `message.source.id`. */
export function keysOf({ path }: Pick<Slot, "path">): string {
  return path.flatMap(({ key }) => key ?? []).join(".");
}

/** Such as `message.source`. */
export function holderOf(slot: Slot): string {
  return keysOf(slot).replace(/\.?[^.]*$/, "");
}

/** A name that the caller gives to a record. */
export function isKey({ name, path }: Slot): boolean {
  return /^(id|key|slug)$/.test(name) || (name === "name" && path.length === 1);
}

/** It labels the call, and is not stored. */
export function isPassing({ name }: Slot): boolean {
  return /^(session|request|idempotency|trace)_(key|id)$/.test(name);
}

/**
 * `source` beside a row's `message.source` is another way to say the same, and a server takes only one. What it
 * describes goes inside the row's.
 */
export function withinGiven(slot: Slot, given: Slot[]): Slot | undefined {
  const same = given.filter(
    (other) => other.argument !== slot.argument && keysOf(other) === `${other.argument}.${slot.argument}`,
  );
  if (same.length === 0) return slot;
  const holder = slot.path.length > 1 && same.find(({ type }) => type === "object");
  return holder ? { ...slot, argument: holder.argument, path: [...holder.path, ...slot.path.slice(1)] } : undefined;
}

/** The words that a description offers, as in `'copy' or 'move'` and `strict / lenient`. */
export function wordsFor({ about, schema }: Slot): unknown[] {
  if (typeof schema.description !== "string") return [];
  const quoted = about.matchAll(/'([\w@:-]+)'/g);
  const listed = (about.split(". ")[0] ?? "").matchAll(/(\w+)(?= \/ )|(?<= \/ )(\w+)/g);
  const words = [...listed, ...quoted].map((found) => found.slice(1).join(""));
  return [...new Set(words)].slice(0, MOST_WORDS);
}

/** Whether it names a record. A bounded number does so only by its name. */
export function isId({ name, about, schema, type }: Slot): boolean {
  if (type === "object" || type === "boolean") return false;
  if (/(^|_)(id|ref|uuid|parent)s?$/.test(name)) return true;
  const isBounded = type !== "string" && (schema.minimum === 0 || (schema.default ?? schema.maximum) !== undefined);
  return !isBounded && (/(^|_)numbers?$/.test(name) || /\b(id|ref)s?\b/i.test(about));
}
