/** Each field of a resolver's replies takes its odd values, in each state that a link can be in. */
import { CLASSIFICATIONS } from "../../../adapter/names.ts";
import { charactersBut } from "../../../harness/catalog/characters.ts";
import { textOf } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import {
  cases,
  type Grants,
  type Limits,
  lines,
  linkError,
  type Trial,
  terminalHostError,
} from "../../../harness/rows/index.ts";

type Modules = NonNullable<Grants["modules"]>;

const SOURCE = 'print("module")\n';

function linking(modules: Modules, expect: Trial["expect"], more: Partial<Trial> = {}): Trial {
  return { script: lines('import "a"', 'import "b"'), grant: { modules, stdout: true }, expect, ...more };
}

const VIOLATION = { outcome: terminalHostError("resolver_contract_violation"), stdout: "" };
const TOO_LARGE = { source: SOURCE, oversized: true };
const OVERSIZED: Record<string, Modules> = {
  "the first module": { a: TOO_LARGE, b: "" },
  "a later module": { a: SOURCE, b: TOO_LARGE },
  "a nested module": { a: 'import "c"', b: "", c: TOO_LARGE },
  "a Secret module": { a: { ...TOO_LARGE, classification: "Secret" }, b: "" },
  "a module that was read before": { a: SOURCE, b: { ...TOO_LARGE, id: "a" } },
};

function oversized(limits?: Limits): Cell[] {
  const under = limits ? ` under ${JSON.stringify(limits)}` : "";
  // No engine may ask for as much.
  const reply = { status: "ok", value: { bytes: "20".repeat(65_537) } } as const;
  const inject = [{ method: "source.readChunk" as const, nth: 2, reply }];
  return [
    ...Object.entries(OVERSIZED).map(
      ([label, modules]): Cell => [label + under, linking(modules, VIOLATION, { limits })],
    ),
    [`a second chunk${under}`, linking({ a: { source: SOURCE, chunkBytes: 4 }, b: "" }, VIOLATION, { limits, inject })],
  ];
}

/** The modules fit, but the engine asks for less than 64 KiB if it asks for what is left. */
function oversizedNearALimit(): Cell[] {
  return ["SingleSourceBytes", "SourceBytes", "ImportBytes"].flatMap((resource) => oversized({ [resource]: 200 }));
}

function identities(): Cell[] {
  const conflict = { outcome: [terminalHostError(), linkError()], stdout: "" };
  const others = ["", SOURCE.trim(), `${SOURCE}\n`, `${SOURCE}# more`, SOURCE.replace("\n", "\r\n"), ` ${SOURCE}`];
  const pairs = others.flatMap((other): [string, string][] => [
    [SOURCE, other],
    [other, SOURCE],
  ]);
  const long = textOf(1023);
  const padded = `${SOURCE}#${textOf(65_536)}`;
  const distinct: [string, string][] = [
    [`${long}a`, `${long}b`],
    ["m", "M"],
    ["m", "m "],
    ["m", "./m"],
    ["m", "m.tsg"],
    ["d/m", "d\\m"],
    ["\u{e9}", "e\u{301}"],
    ["b", "a"],
  ];
  return [
    ...pairs.map(
      ([a, b]): Cell => [`one ID for ${JSON.stringify([a, b])}`, linking({ a, b: { source: b, id: "a" } }, conflict)],
    ),
    ...CLASSIFICATIONS.map((classification): Cell => {
      const module = (source: string) => ({ source, id: "a", classification });
      return [`one ID for two ${classification} sources`, linking({ a: module("1"), b: module("2") }, conflict)];
    }),
    ...distinct.map(
      ([a, b]): Cell => [
        `the IDs ${JSON.stringify([a.slice(-8), b.slice(-8)])}`,
        linking({ a: { source: SOURCE, id: a }, b: { source: SOURCE, id: b } }, { stdout: "module\nmodule\n" }),
      ],
    ),
    ["one source of more than a chunk", linking({ a: padded, b: { source: padded, id: "a" } }, { stdout: "module\n" })],
    [
      "one ID for sources that differ after a chunk",
      linking({ a: `${padded}a`, b: { source: `${padded}b`, id: "a" } }, conflict),
    ],
    [
      "one source in other chunks",
      linking({ a: SOURCE, b: { source: SOURCE, id: "a", chunkBytes: 3 } }, { stdout: "module\n" }),
    ],
  ];
}

function decoded(): Cell[] {
  const text = charactersBut('"\\\r\n').join("");
  return CLASSIFICATIONS.map((classification, index) => ({ classification, chunkBytes: index === 0 ? 1 : 65_536 })).map(
    (fields) => [
      `a ${fields.classification} module in chunks of ${fields.chunkBytes}`,
      linking({ a: { source: `print("${text}")`, ...fields }, b: "" }, { stdout: `${text}\n` }),
    ],
  );
}

const chunks = { clause: "bad-chunk-is-a-violation", twin: "granted" };

export default cases("CAP-AT-16", [
  everyCellOnce({ name: "fields/oversized", ...chunks }, oversized),
  everyCell({ name: "fields/oversized-near-a-limit", ...chunks, phase: 3, backends: "none" }, oversizedNearALimit),
  everyCellOnce({ name: "fields/ids", clause: "module-id-is-identity" }, identities),
  everyCellOnce({ name: "fields/characters", clause: "source-is-read-in-chunks" }, decoded),
]);
