/** Every way of making and keeping a value, small and large, against the string, collection and heap limits. */
import type { Resource } from "../../../adapter/names.ts";
import { folder, folderListing } from "../../../harness/catalog/host.ts";
import {
  collectionMakers,
  DROPPERS,
  fetched,
  KEEPERS,
  type Maker,
  PASSING_KEEPERS,
  sharers,
  stringMakers,
} from "../../../harness/catalog/makers.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { byteLength } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { beyondNothing, withOperands } from "../../../harness/models/makers.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cases,
  completed,
  lines,
  runtimeError,
  type Trial,
} from "../../../harness/rows/index.ts";

const LONG_TEXT = "aB".repeat(8193);

/** It fits a limit of its own size, and one less stops it. */
async function checkPerItem(session: Session, resource: Resource, maker: Maker): Promise<void> {
  const { script, grant, size, orMore } = maker;
  const under = (limit: number) => session.run({ script, grant, limits: { [resource]: limit }, linkLimits: {} });
  const fits = { outcome: completed, usage: { [resource]: { least: size } } };
  if (!session.expect(await under(orMore ? size + 200 : size), fits)) return;
  session.expect(await under(size - 1), { outcome: budgetExceeded(resource) });
}

function perItem(resource: Resource, maker: Maker, text: string, count = 0): Cell {
  return withOperands(maker, text, count, (session) => checkPerItem(session, resource, maker));
}

/** These letters grow with their case, in an engine that changes them at all, so the result is measured first. */
function changingCase(script: string): Cell {
  return withOperands({ script, size: 0 }, "aBɐɐİİ", 0, async (session) => {
    const shown = await session.run({ script: `print(${script})`, grant: { stdout: true } });
    session.given(shown, { outcome: completed });
    await checkPerItem(session, "SingleStringBytes", { script, size: byteLength(shown.stdout) - 1 });
  });
}

function strings(): Cell[] {
  const text = "aB紡😀";
  return [
    ...stringMakers(text).map((maker) => perItem("SingleStringBytes", maker, text)),
    ...["upper(s)", "lower(s)"].map(changingCase),
    // These know the whole size at once, so that is what they ask for.
    ...[{ script: "s + s", size: 2 * byteLength(text) }, fetched(text + text, 2 * byteLength(text))].map((maker) =>
      withOperands(maker, text, 0, async (session) => {
        const { script, grant, size } = maker;
        const seen = await session.run({ script, grant, limits: { SingleStringBytes: size - 5 }, linkLimits: {} });
        session.expect(seen, { outcome: budgetExceeded("SingleStringBytes"), failure: { requested: size } });
      }),
    ),
  ];
}

function stringTotals(): Cell[] {
  const text = "abcdeF";
  const pieces = times(6, (index) => `piece${index}`);
  const size = pieces.length;
  const several: Maker[] = [
    { script: 'split(s, ",")', size },
    { script: 'read_lines("f")', size, grant: folder({ f: lines(...pieces) }) },
    { script: 'list_dir("d")', size, grant: folderListing(pieces) },
    fetched(pieces, size),
  ];
  return [
    ...stringMakers(text).map((maker) =>
      beyondNothing(maker, text, 0, { StringBytes: maker.size, StringAllocations: 1, SingleStringBytes: maker.size }),
    ),
    ...several.map((maker) => beyondNothing(maker, pieces.join(","), 0, { StringAllocations: size })),
  ];
}

function collections(): Cell[] {
  const thenSmaller = { script: lines("range(0, 3)", "range(0, 1)"), size: 3 };
  const vast: Trial = {
    script: "range(-2, 9223372036854775807)",
    expect: { outcome: [budgetExceeded(), runtimeError("int_overflow")] },
  };
  return [
    ...[...collectionMakers(3), thenSmaller].map((maker) => perItem("CollectionElements", maker, "", 3)),
    ["a length that is no Int", vast],
  ];
}

/** The least is well under any layout's size. */
function heap(): Cell[] {
  const text = LONG_TEXT.slice(0, 4097);
  return [
    ...stringMakers(text).map((maker) =>
      beyondNothing(maker, text, 0, { HeapBytes: maker.size >> 1, SingleStringBytes: maker.size }),
    ),
    ...collectionMakers(257).map((maker) =>
      beyondNothing(maker, "", 257, { HeapBytes: 12 * maker.size, CollectionElements: maker.size }),
    ),
  ];
}

const COPIES = 40;

/** Defines `f`, which holds `count` of something `COPIES` times over. */
const SMALL_OBJECTS: Record<string, (f: string, count: number) => string> = {
  handlers: (f, count) =>
    block(
      `fn ${f}(n)`,
      times(count, String).reduce((inner) => attempt(inner, "1 / 0"), block("if n > 0", `${f}(n - 1)`)),
    ),
  variables: (f, count) =>
    block(`fn ${f}(n)`, ...declaring(count), block("if n > 0", `${f}(n - 1)`), `return ${sumOf(count)}`),
  captures: (f, count) =>
    block(`fn ${f}(n)`, ...declaring(count), `return map(range(0, n), fn(i) fn() ${sumOf(count)} end end)`),
};

const declaring = (count: number): string[] => times(count, (index) => `let v${index} = n`);
const sumOf = (count: number): string => times(count, (index) => `v${index}`).join(" + ");

/** Both runs have the same source. Each object is asked to take 4 bytes, a quarter of the smallest size in EC 5.1. */
function smallObjects(): Cell[] {
  return Object.entries(SMALL_OBJECTS).map(([label, define]) => {
    const calling = (index: number): string =>
      lines(define("few", 1), define("many", 5), `[few, many][${index}](${COPIES})`);
    const amount = { least: 4 * (5 - 1) * COPIES };
    return [label, { script: calling(1), baseline: { script: calling(0) }, resource: "HeapBytes", amount }];
  });
}

function withRoomFor(count: number, script: string, fits: boolean): Trial {
  return {
    script: `let s = args()[0]\n${script}`,
    args: [LONG_TEXT],
    limits: { HeapBytes: count * LONG_TEXT.length },
    expect: { outcome: fits ? completed : budgetExceeded("HeapBytes") },
  };
}

function keeping(keepers: typeof KEEPERS): Cell[] {
  return Object.entries(keepers).flatMap(([label, script]): Cell[] => [
    [`2 strings ${label}`, withRoomFor(16, script(2), true)],
    [`17 strings ${label}`, withRoomFor(16, script(17), false)],
  ]);
}

export default cases("TM-AT-06", [
  everyCell({ name: "sizes/strings", clause: "single-string-boundary" }, strings),
  everyCell({ name: "sizes/string-totals", clause: "string-totals-boundary" }, stringTotals),
  everyCell({ name: "sizes/collections", clause: "collection-boundary" }, collections),
  everyCell({ name: "sizes/heap", clause: "heap-boundary" }, heap),
  everyCell({ name: "sizes/small-objects", clause: "heap-boundary" }, smallObjects),
  everyCell({ name: "sizes/shared", clause: "heap-shared-counts-once", twin: "HeapBytes" }, () =>
    sharers(17).map(([label, script]) => [label, withRoomFor(8, lines("let c = range(0, 500)", script), true)]),
  ),
  everyCell({ name: "sizes/kept", clause: "heap-boundary" }, () => keeping(KEEPERS)),
  everyCell({ name: "sizes/kept-in-passing", clause: "heap-boundary" }, () => keeping(PASSING_KEEPERS)),
  everyCell({ name: "sizes/released", clause: "heap-is-released", twin: "HeapBytes" }, () =>
    Object.entries(DROPPERS).map(([label, script]) => [label, withRoomFor(16, script(33), true)]),
  ),
]);
