/** What the page shows is all in its address, so that a link, a reload and Back each bring back the same view. */
import { type Child, element } from "./dom.ts";

const KEYS = ["requirement", "threat", "cause", "case", "status", "backend", "baseline", "change", "search"] as const;

export type View = Partial<Record<(typeof KEYS)[number], string>>;

export function currentView(): View {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.flatMap((key) => (given.get(key) ? [[key, given.get(key)]] : [])));
}

export function addressOf(view: View): string {
  const pairs = KEYS.flatMap((key) => (view[key] ? [[key, view[key]]] : []));
  return `#${String(new URLSearchParams(pairs)).replaceAll("%2F", "/")}`;
}

export function link(view: View, className: string, ...children: Child[]): HTMLElement {
  return element("a", { href: addressOf(view), class: className }, ...children);
}
