/** Files have no resource of their own: what is written is a host request, and what is read a host response. */

import { toHex } from "../../../fakes/bytes.ts";
import { folder } from "../../../harness/catalog/host.ts";
import { ASCII, anyTexts, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { writeTree } from "../../../harness/disk.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, boundaries, playBoundary } from "../../../harness/models/boundary.ts";
import {
  budgetExceeded,
  cases,
  type Fc,
  type Grants,
  internalFailure,
  lines,
  literal,
  product,
  type Row,
  runtimeError,
} from "../../../harness/rows/index.ts";

const READERS = ["read_file", "read_lines"] as const;
const WRITERS = ["write_file", "append_file"] as const;

function filesOf(texts: string[]): Record<string, string> {
  return Object.fromEntries(texts.map((text, index) => [`f${index}`, text]));
}

function reading(builtin: string, resource: Boundary["resource"], texts: string[]): Boundary {
  return {
    script: lines(...texts.map((_, index) => `${builtin}("f${index}")`)),
    grant: folder(filesOf(texts)),
    resource,
    amount: { least: byteLength(...texts) },
    boundsReads: true,
  };
}

function writing(builtin: string, resource: Boundary["resource"], texts: string[]): Boundary {
  const old = texts.map(() => "old");
  const written = texts.map((text) => (builtin === "append_file" ? `old${text}` : text));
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
const CONTENTS = { "one-file": [LONG], "files-add-up": [LONG, ASCII, LONG] };
const contents = Object.keys(CONTENTS) as (keyof typeof CONTENTS)[];
const read = ["file-read-boundary", "file-read-is-bounded"];
const write = "file-write-boundary";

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

export default [
  ...boundaries("CAP-AT-15", [
    ...product({ builtin: READERS, contents }).map(({ builtin, contents }) => ({
      name: `${builtin}-${contents}`,
      clause: read,
      ...reading(builtin, "HostResponseBytes", CONTENTS[contents]),
    })),
    {
      name: "read_lines-counts-terminators",
      clause: read,
      ...reading("read_lines", "HostResponseBytes", ["\r\n".repeat(100)]),
    },
    ...READERS.map((builtin) => ({
      name: `${builtin}-call-bytes`,
      clause: read,
      ...reading(builtin, "HostCallBytes", [LONG]),
    })),
    ...product({ builtin: WRITERS, contents }).map(({ builtin, contents }) => ({
      name: `${builtin}-${contents}`,
      clause: write,
      ...writing(builtin, "HostRequestBytes", CONTENTS[contents]),
    })),
    ...WRITERS.map((builtin) => ({
      name: `${builtin}-call-bytes`,
      clause: write,
      ...writing(builtin, "HostCallBytes", [LONG]),
    })),
    ...(
      [
        ["HostResponseBytes", read, READERS, reading],
        ["HostRequestBytes", write, WRITERS, writing],
        ["HostCallBytes", read, READERS, reading],
      ] as const
    ).map(([resource, clause, builtins, boundary]) => ({
      name: `any-${resource}`,
      clause,
      runs: 6,
      generate: (fc: Fc) =>
        fc
          .tuple(fc.constantFrom<string>(...builtins), anyTexts(fc))
          .map(([builtin, texts]) => boundary(builtin, resource, texts)),
    })),
  ]),
  ...cases("CAP-AT-15", [
    { name: "read_file-on-disk", clause: "file-read-boundary", incomparable: true, play: readingFromDisk },
    ...product({ builtin: READERS, limit: [200, 0] }).map(({ builtin, limit }) => unread(builtin, limit)),
    ...READERS.map(
      (builtin): Row => ({
        ...unread(builtin, 200),
        name: `${builtin}-adapter-ignores-the-limit`,
        clause: "file-read-boundary",
        grant: { ...folder({ f: "x" }), stdout: true },
        inject: [{ method: "file.readToEnd", reply: { status: "ok", value: { bytes: toHex(LONG) } } }],
        expect: { outcome: [budgetExceeded("HostResponseBytes"), runtimeError("host"), internalFailure], stdout: "" },
      }),
    ),
    ...product({ builtin: WRITERS, resource: ["HostRequestBytes", "HostCallBytes"] as const }).map(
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
