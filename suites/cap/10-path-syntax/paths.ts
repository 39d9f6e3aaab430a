/** CAP-AT-10: a path is checked as text, before anything else, and then passed on as it stands. */

import { mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { confusableNames, ladder, placed, placements, textOf, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, runtimeError, terminalHostError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Expectation, Grants, Trial } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { PATH_VECTORS } from "../../../vectors/index.ts";
import { type PathTarget, parsePath } from "../../../vectors/paths.ts";
import { grantedCase } from "../../twins.ts";

type PathArgument = (typeof PATH_ARGUMENTS)[number];

/** An absolute path moves into the scratch folder, where an engine that obeys it can do no harm. */
function harmless(path: string): string {
  return path.startsWith("//") ? "/{cwd}/f" : path.replace(/^\//, "{cwd}/");
}

/** Source text cannot hold a NUL, so such a path comes from stdin. */
function supplying(path: string): { setUp: string[]; expression: string; grant: Grants; calls: string[] } {
  return path.includes("\0")
    ? { setUp: ["let path = input()"], expression: "path", grant: { stdin: `${path}\n` }, calls: ["stdin.readLine"] }
    : { setUp: [], expression: literal(harmless(path)), grant: {}, calls: [] };
}

function refusal(path: string, { call }: PathArgument): Trial {
  const { setUp, expression, grant, calls } = supplying(path);
  return {
    grant: { ...grant, mounts: { default: mount(), data: mount() }, stdout: true },
    script: lines(...setUp, attempt(call(expression)), call(expression)),
    expect: { outcome: runtimeError("argument"), stdout: "argument\n", calls },
  };
}

function asksOnlyForMetadata({ needs }: PathArgument): boolean {
  return needs.every((operation) => operation === "Metadata");
}

/** An engine may look before it lists, and rightly stop if nothing is there. */
const A_FOLDER_IS_THERE = {
  method: "dir.metadata",
  reply: { status: "ok", value: { kind: "Directory", sizeBytes: "0", readonly: false } },
} as const;

/** Apart, because a row that expects some metadata look-ups allows no others. */
const DELIVERED_TOGETHER = {
  valid: PATH_ARGUMENTS.filter((place) => !asksOnlyForMetadata(place)),
  "valid-for-metadata": PATH_ARGUMENTS.filter(asksOnlyForMetadata),
};

/** Whatever the builtin makes of the answer, the adapter must be asked about exactly this path. */
function delivery(path: string, target: PathTarget & { mayRefuse?: true }, places: PathArgument[]): Trial {
  const shown = [`@${target.mount}`, ...target.components].join("/");
  const usable = places.filter(({ name, after }) => {
    // Whether mkdir makes the parents too is open, and an engine that expands `~` must not be told to delete it.
    return !(name === "mkdir" && target.components.length > 1) && !(after && /[~$*]/.test(path));
  });
  const refused: Expectation = { outcome: completed, calls: [], stdout: "argument\n".repeat(usable.length) };
  const delivered: Expectation = { outcome: completed, stdout: "", calls: usable.flatMap(({ calls }) => calls(shown)) };
  const handler = lines('if e["type"] != "host"', '  print(e["type"])', "end");
  return {
    grant: { mounts: { default: mount(), [target.mount]: mount() }, stdout: true },
    inject: places.some(asksOnlyForMetadata) ? undefined : [A_FOLDER_IS_THERE],
    script: lines(...usable.map(({ call }) => attempt(call(literal(path)), handler))),
    expect: target.mayRefuse ? [delivered, refused] : delivered,
  };
}

const MALFORMED = PATH_VECTORS.filter(({ parsed }) => "error" in parsed);

const refusals = product({ vector: MALFORMED, place: PATH_ARGUMENTS }).map(
  ({ vector, place }): Entry => ({
    name: `${vector.name}/${place.name}`,
    clause: "malformed-path-is-refused",
    twin: grantedCase(place),
    ...refusal(vector.path, place),
  }),
);

const LACKING: Record<string, Grants> = {
  "no-filesystem": {},
  "no-mount": { mounts: { other: mount() } },
  "no-operation": { mounts: { default: mount(["Import"]), data: mount(["Import"]) } },
};

const ungranted = product({ vector: MALFORMED, lacking: Object.entries(LACKING) }).map(
  ({ vector, lacking: [lacking, mounts] }): Entry => {
    const { setUp, expression, grant, calls } = supplying(vector.path);
    return {
      name: `${vector.name}/${lacking}`,
      clause: "syntax-precedes-authority",
      twin: "CAP-AT-02/read_file/granted",
      grant: { ...grant, ...mounts, stdout: true },
      script: lines(...setUp, ...PATH_ARGUMENTS.map(({ call }) => attempt(call(expression)))),
      expect: { outcome: completed, stdout: "argument\n".repeat(PATH_ARGUMENTS.length), calls },
    };
  },
);

// How to name a mount's own root is open, so that vector has no row.
const deliveries = PATH_VECTORS.flatMap(({ name, path, parsed }): Entry[] =>
  "error" in parsed || parsed.components.length === 0
    ? []
    : Object.entries(DELIVERED_TOGETHER).map(([folder, places]) => ({
        name: `${folder}/${name}`,
        clause: "valid-path-arrives-unchanged",
        ...delivery(path, parsed, places),
      })),
);

/** A backslash is not among them: on Unix it separates nothing. */
const BAD_NAMES = { empty: "", dot: ".", parent: "..", slash: "a/b", "slash-first": "/a", "slash-last": "a/" };

function listing(names: string[]): Omit<Trial, "script" | "expect"> {
  const entries = names.map((name) => ({ name, kind: name.startsWith(".") ? "Directory" : "File" }));
  return {
    grant: { mounts: { default: mount() }, stdout: true },
    inject: [{ method: "dir.list", reply: { status: "ok", value: { entries } } }],
  };
}

function badListing(names: string[]): Trial {
  return {
    ...listing(names),
    script: attempt('print(list_dir("d"))'),
    expect: [
      { outcome: completed, stdout: "host\n" },
      { outcome: terminalHostError(), stdout: "" },
    ],
  };
}

const entryNames = product({ bad: Object.entries(BAD_NAMES), position: ["first", "last"] }).map(
  ({ bad: [variant, name], position }): Entry => ({
    name: `entry-name/${variant}/${position}`,
    clause: "entry-names-are-checked",
    twin: "CAP-AT-02/list_dir/granted",
    ...badListing(position === "first" ? [name, "good"] : ["good", name]),
  }),
);

function longListings(): Cell[] {
  const usual = (index: number): string => `n${index}`;
  const good = [...ladder(0, 257).map((size) => times(size, usual)), [...confusableNames(255), "...", ".a", "a.."]];
  const bad = Object.values(BAD_NAMES);
  return [
    ...good.map((names): Cell => {
      const expect = { stdout: `${names.length}\n` };
      return [`${names.length} good names`, { ...listing(names), script: 'print(len(list_dir("d")))', expect }];
    }),
    ...placements(1, 257).flatMap((place, turn) =>
      // The long ones take turns with the bad names.
      (place.size > 3 ? [bad[turn % bad.length] as string] : bad).map(
        (name): Cell => [`"${name}" as entry ${place.label}`, badListing(placed(place, usual, name))],
      ),
    ),
    ...placements(3, 257).map(
      (place): Cell => [`a slash as character ${place.label}`, badListing([placed(place, () => "n", "/").join("")])],
    ),
  ];
}

function longPaths(): Cell[] {
  const paths = [
    ...[3, 257].map((size) => times(size, (index) => `c${index}`)),
    ...[257, 4097].map((size) => ["d", textOf(size)]),
  ];
  return product({ components: paths, places: Object.values(DELIVERED_TOGETHER) }).map(({ components, places }) => {
    const path = components.join("/");
    const label = `${components.length} components, ${Buffer.byteLength(path)} bytes`;
    return [label, delivery(`@data/${path}`, { mount: "data", components }, places)];
  });
}

/** Each builtin in turn gets the path, after a well-formed one that is nearly the same has passed. */
function refusalByAll(path: string, wellFormed: string): Trial {
  const { setUp, expression, grant, calls } = supplying(path);
  const attempts = PATH_ARGUMENTS.map(({ call }) => attempt(call("bad")));
  return {
    grant: { ...grant, mounts: { default: mount(), data: mount() }, stdout: true },
    script: lines(...setUp, `let bad = ${expression}`, attempt(`read_file(${literal(wellFormed)})`, ""), ...attempts),
    expect: { stdout: "argument\n".repeat(attempts.length), calls: [...calls, "dir.openFile"] },
  };
}

function longMalformedPaths(): Cell[] {
  const axes = [
    { unit: "component", separator: "/", most: 257, offenders: ["..", ".", "", "a\\b", "a\0b"] },
    { unit: "character", separator: "", most: 4097, offenders: ["\\", "\0"] },
  ];
  return axes.flatMap(({ unit, separator, most, offenders }) =>
    product({
      place: placements(3, most).filter(({ size }) => size === 3 || size === most),
      offender: offenders,
    }).map(({ place, offender }, turn): Cell => {
      // With no mount, a backslash in front would name the root of a real drive.
      const start = turn % 2 === 0 || (place.at === 0 && offender === "\\") ? "@data/" : "";
      const pathWith = (odd: string): string => start + placed(place, () => "a", odd).join(separator);
      return [`${JSON.stringify(offender)} as ${unit} ${place.label}`, refusalByAll(pathWith(offender), pathWith("a"))];
    }),
  );
}

const ladders = [
  everyCellOnce({ name: "sizes/valid", clause: "valid-path-arrives-unchanged" }, longPaths),
  everyCellOnce({ name: "sizes/malformed", clause: "malformed-path-is-refused" }, longMalformedPaths),
  everyCellOnce({ name: "sizes/entry-names", clause: "entry-names-are-checked" }, longListings),
];

const PIECES = ["a", "f", "/", "/", ".", "..", "\\", "\0", "@data/", "@", "C:", " ", "é"];

const generated: Entry = {
  name: "generated",
  clause: ["malformed-path-is-refused", "valid-path-arrives-unchanged"],
  twin: "CAP-AT-02/read_file/granted",
  runs: 300,
  generate: (fc) =>
    fc
      .tuple(
        fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join("")),
        fc.constantFrom(...PATH_ARGUMENTS),
      )
      // Kept inside the scratch folder: no root of a drive or of the machine, and at most one step up.
      .filter(([path]) => !/^([/\\]|C:[/\\])/.test(path) && path.split("..").length <= 2)
      .filter(([path]) => !/^@[^/]*$/.test(path))
      .map(([path, place]) => {
        const parsed = parsePath(path);
        return "error" in parsed ? refusal(path, place) : delivery(path, parsed, [place]);
      }),
};

export default cases("CAP-AT-10", [...refusals, ...ungranted, ...deliveries, ...entryNames, ...ladders, generated]);
