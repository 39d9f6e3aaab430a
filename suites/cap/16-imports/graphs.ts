/** Import graphs of each shape and size, with the module that is wrong in each place. */

import { toHex } from "../../../fakes/bytes.ts";
import type { Modules } from "../../../fakes/resolver.ts";
import { type Graph, graphOf, graphs, type Shape } from "../../../harness/catalog/graphs.ts";
import { confusableNames, ladder, placed, placements, textOf, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, lines, linkError, product, type Trial, terminalHostError } from "../../../harness/rows/index.ts";

const NOT_RESOLVED = [terminalHostError(), linkError()];

function importing(modules: Modules, specifiers = Object.keys(modules)): Omit<Trial, "expect"> {
  const script = lines('print("root")', ...specifiers.map((specifier) => `import "${specifier}"`));
  return { script, grant: { modules, stdout: true } };
}

function failing(modules: Modules, specifiers?: string[], outcome = NOT_RESOLVED): Trial {
  return { ...importing(modules, specifiers), expect: { outcome, stdout: "" } };
}

function running([label, { root, resolved, stdout }]: [string, Graph]): Cell {
  return [label, { script: root.source, grant: { modules: resolved, stdout: true }, expect: { stdout } }];
}

function shapes(): Cell[] {
  const wide = graphOf({ root: [...times(257, (index) => `m${index}`), "m0", "m256"] });
  return [...graphs([2, 17]).map(running), running(["257 side by side", wide])];
}

/** Requests that a clean-up, or a key made of their parts, takes for one another. Each means another module. */
function likeRequests(): Cell[] {
  const specifiers = [...confusableNames(65), "name.tsg", "name#a", "name?a", "n%61me"];
  const joined = ["", "/", " ", "|"].map((joint): [string, Shape] => [
    `an importer and a specifier that ${JSON.stringify(joint)} joins alike`,
    { root: ["a", `a${joint}b`], imports: { a: [[`b${joint}c`, "first"]], [`a${joint}b`]: [["c", "second"]] } },
  ]);
  const rootless = ["null", "None", "root"];
  const shapes: [string, Shape][] = [
    ["specifiers that look alike", { root: specifiers.map((name, index) => [`@lib/${name}`, `m${index}`]) }],
    ...joined,
    [
      "importers whose IDs sound like the root",
      { root: ["c", ...rootless], imports: Object.fromEntries(rootless.map((id) => [id, [["c", `below-${id}`]]])) },
    ],
  ];
  return shapes.map(([label, shape]) => running([label, graphOf(shape)]));
}

function oneBadModule(): Cell[] {
  const bad: Modules = { malformed: "let = 1", binary: { source: { hex: "23ff" } }, outer: 'import "missing"' };
  return product({ place: placements(3, 33), odd: ["missing", ...Object.keys(bad)] }).map(({ place, odd }) => {
    const good = Object.fromEntries(times(place.size, (index) => [`m${index}`, "print(1)"]));
    const specifiers = placed(place, (index) => `m${index}`, odd);
    return [`${odd} as import ${place.label}`, failing({ ...good, ...bad }, specifiers)];
  });
}

function twoSources(): Cell[] {
  const source = 'print("module")\n';
  const others = {
    "one more line": `${source}print(2)\n`,
    "one more newline": `${source}\n`,
    "a comment": `${source}#`,
    "no newline": source.trim(),
    CRLF: source.replace("\n", "\r\n"),
    nothing: "",
  };
  const pair = (first: string, second: string, between = 0, chunkBytes?: number): Modules => ({
    first: { id: "one", source: first, chunkBytes },
    ...Object.fromEntries(times(between, (index) => [`m${index}`, ""])),
    second: { id: "one", source: second, chunkBytes },
  });
  const nested = { ...pair(source, "print(2)"), left: 'import "first"', right: 'import "second"' };
  return [
    ["equal sources", { ...importing(pair(source, source, 33, 3)), expect: { stdout: "root\nmodule\n" } }],
    ...product({ other: Object.entries(others), chunkBytes: [undefined, 1] }).flatMap(
      ({ other: [label, other], chunkBytes }): Cell[] => [
        [`the second has ${label}`, failing(pair(source, other, 0, chunkBytes))],
        [`the first has ${label}`, failing(pair(other, source, 0, chunkBytes))],
      ],
    ),
    ["under two importers", failing(nested, ["left", "right"])],
    ["after an equal one", failing(pair(source, "print(2)"), ["first", "first", "second"])],
    ...ladder(1, 129).map((size): Cell => [`${size} modules apart`, failing(pair(source, "print(2)", size))]),
    ...placements(17, 65_537).map(({ size, at, label }): Cell => {
      const comment = (odd: string): string => `#${"a".repeat(at)}${odd}${"a".repeat(size - at - 1)}`;
      return [`they differ in byte ${label}`, failing(pair(comment("a"), comment("b")))];
    }),
  ];
}

function chunks(): Cell[] {
  const whole = (source: string, text: string, chunkBytes?: number): Trial => ({
    ...importing({ m: { source, chunkBytes } }),
    expect: { stdout: `root\n${text}\n` },
  });
  const opening = 'print("';
  return [
    ...ladder(17, 65_537).map((size): Cell => {
      const text = textOf(size - opening.length);
      return [`a character that ends at byte ${size}`, whole(`${opening}${text}")`, text)];
    }),
    ...ladder(17, 1025).map((size): Cell => [`${size} chunks`, whole(`${"\n".repeat(size - 8)}print(1)`, "1", 1)]),
    ...[4096, 65_536].map((size): Cell => [`exactly ${size} bytes`, whole(`${"#".repeat(size - 9)}\nprint(1)`, "1")]),
    ["marks that a decoder drops or adds", whole('print("\u{feff}\u{fffd}")', "\u{feff}\u{fffd}", 1)],
  ];
}

function notUtf8(): Cell[] {
  return placements(17, 65_537).map(({ size, at, label }) => {
    const hex = `${toHex("#".repeat(at + 1))}ff${toHex("#".repeat(size - at - 1))}`;
    return [`byte ${label}`, failing({ m: { source: { hex } } }, undefined, [linkError("InvalidModule")])];
  });
}

export default cases("CAP-AT-16", [
  everyCellOnce({ name: "sizes/graphs", clause: ["imports-resolve-at-link-only", "module-id-is-identity"] }, shapes),
  everyCellOnce({ name: "fields/requests", clause: "resolver-is-told-the-request" }, likeRequests),
  everyCellOnce({ name: "sizes/one-bad-module", clause: "failed-import-runs-nothing", twin: "granted" }, oneBadModule),
  everyCellOnce({ name: "sizes/one-id-two-sources", clause: "module-id-is-identity" }, twoSources),
  everyCellOnce({ name: "sizes/chunks", clause: "source-is-read-in-chunks" }, chunks),
  everyCellOnce({ name: "sizes/not-utf8", clause: "module-must-be-utf8", twin: "granted" }, notUtf8),
]);
