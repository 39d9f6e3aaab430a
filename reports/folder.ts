/** The folder of `--out`: which files the kit keeps there. It loads no writer, so that a run can clear it first. */
import { OwnedFiles, type Recogniser } from "./owned-files.ts";

const form =
  (start: RegExp, end: RegExp): Recogniser =>
  (text) =>
    start.test(text.slice(0, 2000)) && end.test(text.slice(-500));

/** Each report, and its form since release 0.1.0, by which it is known in a folder that has no record. */
export const REPORTS = {
  "results.json": form(/^\{\n {2}"schemaVersion": 1,\n {2}"seed": \d+,\n {2}"target": \{"/, /\n\}\n$/),
  "badge.svg": form(/^<svg .*\n {2}<title>capconf: Requirements: /, /<\/svg>\n$/),
  "summary.md": form(
    /^## \S+ capconf: `.*\n\n\*\*(Requirements: |The gate|The run|Shard )/,
    /(<\/details>|see index\.html\._)\n$/,
  ),
  "annotations.txt": (text) => /^(::(error|warning) title=(capconf|LANGUAGE|[A-Z]+-AT-\d).*\n)*$/.test(text),
  "results.tap": form(/^TAP version 13\n/, /\n# Requirements: \d+ pass, .*\n$/),
  "junit.xml": form(
    /^<\?xml version="1.0"( encoding="UTF-8")?\?>\n<testsuites tests="\d+" name="capconf" /,
    /<\/testsuites>\n$/,
  ),
  "index.html": form(/^<!doctype html>\n.*\n<title>capconf: .*\n<link rel="icon" href="data:,">\n/s, /<\/html>\n$/),
} satisfies Record<string, Recogniser>;

export function reportsIn(folder: string): OwnedFiles {
  return new OwnedFiles(folder, REPORTS);
}
