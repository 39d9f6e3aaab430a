/** Where a clause stands upstream. */
import type { ClauseResult } from "./results.ts";
import { oneLine } from "./text.ts";

export type Link = [text: string, url: string];

const MOST = { links: 5, characters: 500 };

/** A results file may come from anywhere, so only an https address becomes a link, with nothing in it that could end one. */
export function linksOf({ links = [] }: ClauseResult): Link[] {
  return links.slice(0, MOST.links).flatMap(({ section, url }): Link[] => {
    if (!url.startsWith("https://") || url.length > MOST.characters || !URL.canParse(url)) return [];
    const encoded = (character: string): string => `%${character.charCodeAt(0).toString(16)}`;
    return [[oneLine(section, 60), new URL(url).href.replace(/[()[\]\\`"<>|]/g, encoded)]];
  });
}
