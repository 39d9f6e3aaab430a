/** The small labels that say how something stands. Each that counts cases leads to them. */
import type { ChangeKind } from "../../changes.ts";
import { MARKS, type Standing } from "../../standing.ts";
import { digits } from "../../text.ts";
import type { BaselineMark } from "../data.ts";
import { link, type View } from "./address.ts";
import { chip } from "./dom.ts";

type Wording = [text: string, tone: string];

export const BASELINE_WORDS: Record<BaselineMark, Wording> = {
  new: ["new", "fail"],
  changed: ["changed", "fail"],
  fixed: ["fixed", "pass"],
  known: ["known", "known"],
};

export const CHANGE_WORDS: Record<ChangeKind, Wording> = {
  broken: ["now failing", "fail"],
  unchecked: ["no longer checked", "fail"],
  changed: ["failing differently", "known"],
  fixed: ["now passing", "pass"],
  added: ["added", "skipped"],
  removed: ["skipped or gone", "skipped"],
};

export function standingChip(standing: Standing): HTMLElement {
  return chip(standing, `${MARKS[standing]} ${standing}`);
}

export function countLink(amount: number, [text, tone]: Wording, view: View): HTMLElement[] {
  return amount > 0 ? [link(view, `chip ${tone}`, `${digits(amount)} ${text}`)] : [];
}

export function statusLinks(counts: Record<string, number>, within: View): HTMLElement[] {
  return Object.entries(counts).flatMap(([status, amount]) =>
    countLink(amount, [status, status], { ...within, status }),
  );
}
