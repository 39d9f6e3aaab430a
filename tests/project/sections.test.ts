import { expect, test } from "vitest";
import { CLAUSES } from "../../suites/clauses.ts";
import { linksOf } from "../../suites/sections.ts";

test("a citation gives one link for each section, in the document last named", () => {
  const links = linksOf("CAP 8.3(4), 8.3(6), 14.3; TM 10 (TM-003), 11");
  expect(links.map(({ section }) => section)).toEqual(["CAP 8.3", "CAP 14.3", "TM 10", "TM 11"]);
  expect(links[1].url).toMatch(/\/docs\/capability-model\.md#143-legacy-profile$/);
});

test("each section that a clause cites has a heading to link to", () => {
  expect(CLAUSES.filter(({ links }) => links.length === 0)).toEqual([]);
  const unanchored = CLAUSES.flatMap(({ links }) => links).filter(
    ({ section, url }) => / /.test(section) && !url.includes("#"),
  );
  expect(unanchored).toEqual([]);
});
