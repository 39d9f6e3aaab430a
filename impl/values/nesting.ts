/** The later revision's limit on how deep Lists and Dicts nest. A value is refused as it is made. */
import { errors } from "../language/errors.ts";
import { followsLater } from "../spec.ts";
import { Dict, List, type Value } from "./value.ts";

const MAX_NESTING = 256;

const depths = new WeakMap<List | Dict, number>();

function depthOf(value: Value): number {
  if (!(value instanceof List || value instanceof Dict)) return 0;
  let depth = depths.get(value);
  if (depth !== undefined) return depth;
  depth = 1;
  for (const child of value.children()) depth = Math.max(depth, 1 + depthOf(child));
  depths.set(value, depth);
  return depth;
}

/** Comes before `items` are put in a collection. */
export function checkNesting(items: readonly Value[]): void {
  if (followsLater() && items.some((item) => depthOf(item) >= MAX_NESTING)) throw errors.valueDepth(MAX_NESTING);
}

/** For a collection that is about to change in place. No other holds it, so no other depth changes. */
export function forgetDepth(collection: List | Dict): void {
  depths.delete(collection);
}
