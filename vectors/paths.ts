/** The script path syntax of CAP 8.2. */
import { DEFAULT_SPEC, type Spec } from "../adapter/names.ts";

export type PathError =
  | "Empty"
  | "ContainsNul"
  | "Absolute"
  | "DotComponent"
  | "ParentComponent"
  | "EmptyComponent"
  | "BackslashSeparator"
  | "ColonInComponent"
  | "InvalidMountName";

export interface PathTarget {
  mount: string;
  components: string[];
}

/**
 * `error` is one variant that applies: CAP gives no order among several, and none for a drive prefix.
 * `mayRefuse` marks a path that an engine may also refuse as malformed.
 */
export type ParsedPath = { error: PathError } | (PathTarget & { mayRefuse?: true });

const COMPONENT_ERRORS = new Map<string, PathError>([
  ["", "EmptyComponent"],
  [".", "DotComponent"],
  ["..", "ParentComponent"],
]);

export function isMountName(name: string): boolean {
  return /^[A-Za-z][A-Za-z0-9_-]{0,31}$/.test(name);
}

export function componentError(component: string): PathError | undefined {
  if (component.includes("\0")) return "ContainsNul";
  if (/[\\/]/.test(component)) return "BackslashSeparator";
  return COMPONENT_ERRORS.get(component);
}

export function parsePath(path: string, spec: Spec = DEFAULT_SPEC): ParsedPath {
  if (path === "") return { error: "Empty" };
  if (/^(\/|[A-Za-z]:)/.test(path)) return { error: "Absolute" };
  const components = path.split("/");
  const mount = path.startsWith("@") ? (components.shift() as string).slice(1) : "default";
  if (!isMountName(mount)) return { error: "InvalidMountName" };
  const error = components.map(componentError).find(Boolean);
  if (error) return { error };
  if (spec !== DEFAULT_SPEC && path.includes(":")) return { error: "ColonInComponent" };
  // CAP does not say how to name a mount's root, and a later revision refuses every colon.
  const open = components.length === 0 || path.includes(":");
  return { mount, components, ...(open ? { mayRefuse: true } : {}) };
}
