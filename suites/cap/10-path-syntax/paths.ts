/** CAP-AT-10: a path is checked as text, before anything else, and then passed on as it stands. */

import { mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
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

const entryNames = product({ bad: Object.entries(BAD_NAMES), position: ["first", "last"] }).map(
  ({ bad: [variant, name], position }): Entry => {
    const names = position === "first" ? [name, "good"] : ["good", name];
    const entries = names.map((listed) => ({ name: listed, kind: listed.startsWith(".") ? "Directory" : "File" }));
    return {
      name: `entry-name/${variant}/${position}`,
      clause: "entry-names-are-checked",
      twin: "CAP-AT-02/list_dir/granted",
      grant: { mounts: { default: mount() }, stdout: true },
      inject: [{ method: "dir.list", reply: { status: "ok", value: { entries } } }],
      script: attempt('print(list_dir("d"))'),
      expect: [
        { outcome: completed, stdout: "host\n" },
        { outcome: terminalHostError(), stdout: "" },
      ],
    };
  },
);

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

export default cases("CAP-AT-10", [...refusals, ...ungranted, ...deliveries, ...entryNames, generated]);
