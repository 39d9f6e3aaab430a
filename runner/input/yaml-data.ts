/**
 * The data of a YAML document, in one pass. The library's own `toJS` searches the document for each alias and each key,
 * and its limit on aliases lets an empty list through.
 */
import type { Alias, Document, Node, Pair, ParseOptions, Scalar, YAMLMap, YAMLSeq } from "yaml";

export const MOST_DEPTH = 100;
export const TOO_DEEP = `it is nested more than ${MOST_DEPTH} levels deep`;
export const PROTO_KEY = "the key __proto__ cannot be used";
const MOST_ALIASED = { values: 4_000_000, characters: 2 ** 28 };

/** A value, and how large it would be with each alias written out. */
interface Sized {
  data: unknown;
  values: number;
  characters: number;
  depth: number;
}

// The library's own tests of a node would load it for a JSON file too.
const isAlias = (node: Node): node is Alias => "resolve" in node;
const isMap = (node: Node): node is YAMLMap => (node.constructor as typeof YAMLMap).tagName?.endsWith(":map");
const isSeq = (node: Node): node is YAMLSeq => "items" in node && !isMap(node);

export function yamlData({ contents, options }: Document): unknown {
  const { lineCounter } = options as ParseOptions;
  /** An anchor has no value yet while its own node is being read. */
  const anchors = new Map<string, Sized | undefined>();
  const aliased = { values: 0, characters: 0 };
  const mistake = (message: string, { range }: Node): Error =>
    new Error(range && lineCounter ? `${message} at line ${lineCounter.linePos(range[0]).line}` : message);

  function follow(alias: Alias): Sized {
    const found = anchors.get(alias.source);
    if (!found) throw mistake(anchors.has(alias.source) ? TOO_DEEP : `no anchor comes before *${alias.source}`, alias);
    for (const unit of ["values", "characters"] as const) {
      aliased[unit] += found[unit];
      if (aliased[unit] > MOST_ALIASED[unit]) {
        throw mistake(`its aliases stand for more than ${MOST_ALIASED[unit].toLocaleString("en")} ${unit}`, alias);
      }
    }
    return found;
  }

  function mapping(pairs: Pair[], member: (node: unknown) => unknown): object {
    const own = new Map<string, unknown>();
    const merged = new Map<string, unknown>();
    for (const pair of pairs) {
      const node = pair.key as Scalar;
      const key = member(node);
      if (typeof key === "symbol") {
        for (const source of [member(pair.value)].flat()) {
          if (typeof source !== "object" || source === null || Array.isArray(source))
            throw mistake("<< takes maps", node);
          for (const [name, value] of Object.entries(source)) if (!merged.has(name)) merged.set(name, value);
        }
        continue;
      }
      if (typeof key === "object" && key !== null) throw mistake("a key must be text", node);
      // A file may be named 1.10 or 007, which as numbers would lose a digit.
      const name = typeof key === "string" || isAlias(node) ? String(key) : (node.source ?? String(key));
      if (name === "__proto__") throw mistake(PROTO_KEY, node);
      if (own.has(name)) throw mistake(`the key ${name} is not unique`, node);
      own.set(name, member(pair.value));
    }
    return Object.fromEntries(merged.size > 0 ? [...merged, ...own] : own);
  }

  function read(node: Node | null, level: number): Sized {
    const sized: Sized = { data: null, values: 1, characters: 0, depth: 0 };
    if (!node) return sized;
    if (isAlias(node)) return follow(node);
    if (node.anchor) anchors.set(node.anchor, undefined);
    const member = (child: unknown): unknown => {
      if (level === MOST_DEPTH) throw mistake(TOO_DEEP, node);
      const { data, values, characters, depth } = read(child as Node | null, level + 1);
      sized.values += values;
      sized.characters += characters;
      sized.depth = Math.max(sized.depth, depth + 1);
      if (sized.depth > MOST_DEPTH) throw mistake(TOO_DEEP, node);
      return data;
    };
    if (isMap(node)) sized.data = mapping(node.items, member);
    else if (isSeq(node)) sized.data = node.items.map(member);
    else sized.data = (node as Scalar).value;
    if (typeof sized.data === "string") sized.characters = sized.data.length;
    // An anchor of the same name within this node came later, and stands.
    if (node.anchor && !anchors.get(node.anchor)) anchors.set(node.anchor, sized);
    return sized;
  }

  return read(contents, 0).data;
}
