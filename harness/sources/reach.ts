/** A place in a source file that reaches the process's environment, files, streams, exit or clock. */
export interface Reach {
  line: number;
  text: string;
}

/** Spaces in place of `text`, so that whatever follows keeps its line. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

export function reachesIn(code: string, pattern: RegExp): Reach[] {
  let [line, counted] = [1, 0];
  return [...code.matchAll(pattern)].map(({ 0: text, index }) => {
    line += code.slice(counted, index).split("\n").length - 1;
    counted = index;
    return { line, text: text.replace(/\s+/g, " ") };
  });
}
