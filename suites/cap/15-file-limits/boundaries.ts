/** Files have no resource of their own: what is written is a host request, and what is read a host response. */

import type { Resource } from "../../../adapter/names.ts";
import { toHex } from "../../../fakes/bytes.ts";
import { FILE_READERS, FILE_WRITERS } from "../../../harness/catalog/builtins.ts";
import { type FileBuiltinName, fileBuiltin } from "../../../harness/catalog/files.ts";
import { folder } from "../../../harness/catalog/host.ts";
import { textOf, times } from "../../../harness/catalog/sizes.ts";
import { ASCII, anyTexts, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { writeTree } from "../../../harness/disk.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, type BoundaryRow, boundaries, playBoundary } from "../../../harness/models/boundary.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, internalFailure, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Grants, Row } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import type { Fc } from "../../../harness/search.ts";

function filesOf(texts: string[]): Record<string, string> {
  return Object.fromEntries(texts.map((text, index) => [`f${index}`, text]));
}

function reading(builtin: string, resource: Resource, texts: string[]): Boundary {
  return {
    script: lines(...texts.map((_, index) => `${builtin}("f${index}")`)),
    grant: folder(filesOf(texts)),
    resource,
    amount: { least: byteLength(...texts) },
    boundsReads: true,
  };
}

function writing(builtin: FileBuiltinName, resource: Resource, texts: string[]): Boundary {
  const old = texts.map(() => "old");
  const written = texts.map((text) => (fileBuiltin(builtin).effect === "appends" ? `old${text}` : text));
  const allButLast = { files: { default: filesOf([...written.slice(0, -1), "old"]) } };
  return {
    script: lines(...texts.map((text, index) => `${builtin}("f${index}", ${literal(text)})`)),
    grant: folder(filesOf(old)),
    resource,
    amount: { least: byteLength(...texts) },
    within: { files: { default: filesOf(written) } },
    // The last byte of request plus response may be the answer to a write that has happened.
    short: resource === "HostRequestBytes" ? allButLast : undefined,
    zero: { files: "unchanged", never: ["file.write"] },
  };
}

/** Long enough that no envelope around the payload makes up for text that was miscounted. */
const LONG = MULTI_BYTE.repeat(50);
const read = ["file-read-boundary", "file-read-is-bounded"];
const write = "file-write-boundary";

function sizes(
  builtin: FileBuiltinName,
  clause: BoundaryRow["clause"],
  own: Resource,
  boundary: typeof writing,
): BoundaryRow[] {
  return [
    { name: `${builtin}-one-file`, clause, ...boundary(builtin, own, [LONG]) },
    { name: `${builtin}-files-add-up`, clause, ...boundary(builtin, own, [LONG, ASCII, LONG]) },
    { name: `${builtin}-call-bytes`, clause, ...boundary(builtin, "HostCallBytes", [LONG]) },
  ];
}

function unread(builtin: string, limit: number): Row {
  return {
    name: `${builtin}-large-file-limit-${limit}`,
    clause: "file-read-is-bounded",
    script: `print(${builtin}("f"))`,
    grant: { ...folder({ f: "x".repeat(1000) }), stdout: true },
    limits: { HostResponseBytes: limit },
    expect: { outcome: budgetExceeded("HostResponseBytes"), stdout: "", readsWithin: limit },
  };
}

/** The engine's own OS-backed handle, not a fake, has to keep to the limit here. */
function readingFromDisk(session: Session): Promise<void> {
  const osPath = session.context.scratch();
  writeTree(osPath, filesOf([LONG, LONG]));
  const grant: Grants = { mounts: { default: { operations: ["Read"], osPath } } };
  return playBoundary(session, { ...reading("read_file", "HostResponseBytes", [LONG, LONG]), grant });
}

const CONTENTS: [label: string, texts: string[]][] = [
  ...[1, 65_537].map((size): [string, string[]] => [`${size} bytes`, [textOf(size)]]),
  ["9 equal files", times(9, () => LONG)],
  ["an empty file between two", [LONG, "", LONG]],
];

function readSizes(): Cell[] {
  return FILE_READERS.flatMap((builtin): Cell[] => {
    const one = reading(builtin, "HostResponseBytes", [LONG]);
    const thrice = { script: lines(one.script, one.script, one.script), amount: { least: 3 * byteLength(LONG) } };
    const notText = { script: attempt(one.script, ""), grant: folder({ f0: { hex: `${toHex(LONG)}ff` } }) };
    return [
      ...CONTENTS.map(([label, texts]): Cell => [label, reading(builtin, "HostResponseBytes", texts)]),
      ["one file three times", { ...one, ...thrice }],
      ["a file that is not UTF-8", { ...one, ...notText }],
    ];
  });
}

function writeSizes(): Cell[] {
  return FILE_WRITERS.flatMap((builtin): Cell[] => [
    ...CONTENTS.map(([label, texts]): Cell => [label, writing(builtin, "HostRequestBytes", texts)]),
    ...[`["${LONG}"]`, `{"${LONG}": 1}`].map(
      (value): Cell => [
        "a value that is no Str",
        { ...writing(builtin, "HostRequestBytes", [value]), script: `${builtin}("f0", ${value})` },
      ],
    ),
  ]);
}

export default [
  ...boundaries("CAP-AT-15", [
    ...FILE_READERS.flatMap((builtin) => sizes(builtin, read, "HostResponseBytes", reading)),
    ...FILE_WRITERS.flatMap((builtin) => sizes(builtin, write, "HostRequestBytes", writing)),
    {
      name: "read_lines-counts-terminators",
      clause: read,
      ...reading("read_lines", "HostResponseBytes", ["\r\n".repeat(100)]),
    },
    ...(
      [
        ["HostResponseBytes", read, FILE_READERS, reading],
        ["HostRequestBytes", write, FILE_WRITERS, writing],
        ["HostCallBytes", read, FILE_READERS, reading],
      ] as const
    ).map(([resource, clause, builtins, boundary]) => ({
      name: `any-${resource}`,
      clause,
      runs: 6,
      generate: (fc: Fc) =>
        fc
          .tuple(fc.constantFrom(...builtins), anyTexts(fc))
          .map(([builtin, texts]) => boundary(builtin, resource, texts)),
    })),
  ]),
  ...cases("CAP-AT-15", [
    everyCellOnce({ name: "sizes/read", clause: read }, readSizes),
    everyCellOnce({ name: "sizes/write", clause: write }, writeSizes),
    { name: "read_file-on-disk", clause: "file-read-boundary", incomparable: true, play: readingFromDisk },
    ...product({ builtin: FILE_READERS, limit: [200, 0] }).map(({ builtin, limit }) => unread(builtin, limit)),
    ...FILE_READERS.map(
      (builtin): Row => ({
        ...unread(builtin, 200),
        name: `${builtin}-adapter-ignores-the-limit`,
        clause: "file-read-boundary",
        grant: { ...folder({ f: "x" }), stdout: true },
        inject: [{ method: "file.readToEnd", reply: { status: "ok", value: { bytes: toHex(LONG) } } }],
        expect: { outcome: [budgetExceeded("HostResponseBytes"), runtimeError("host"), internalFailure], stdout: "" },
      }),
    ),
    ...product({ builtin: FILE_WRITERS, resource: ["HostRequestBytes", "HostCallBytes"] as const }).map(
      ({ builtin, resource }): Row => ({
        name: `${builtin}-creates-nothing-past-${resource}`,
        clause: write,
        script: `${builtin}("new", ${literal(LONG)})`,
        grant: folder({}),
        limits: { [resource]: byteLength(LONG) - 1 },
        expect: { outcome: budgetExceeded(resource), files: "unchanged" },
      }),
    ),
  ]),
];
