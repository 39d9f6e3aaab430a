/** Every way of making and keeping a value, small and large, against the string, collection and heap limits. */
import type { Resource } from "../../../adapter/names.ts";
import {
  collectionMakers,
  DROPPERS,
  KEEPERS,
  type Maker,
  PASSING_KEEPERS,
  stringMakers,
} from "../../../harness/catalog/makers.ts";
import { byteLength } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { beyondNothing, withOperands } from "../../../harness/models/makers.ts";
import { budgetExceeded, cases, completed, type Trial } from "../../../harness/rows/index.ts";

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
  ];
}

function stringTotals(): Cell[] {
  const text = "abcdeF";
  return stringMakers(text).map((maker) =>
    beyondNothing(maker, text, 0, { StringBytes: maker.size, StringAllocations: 1, SingleStringBytes: maker.size }),
  );
}

function collections(): Cell[] {
  return collectionMakers(3).map((maker) => perItem("CollectionElements", maker, "", 3));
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
  everyCell({ name: "sizes/kept", clause: "heap-boundary" }, () => keeping(KEEPERS)),
  everyCell({ name: "sizes/kept-in-passing", clause: "heap-boundary" }, () => keeping(PASSING_KEEPERS)),
  everyCell({ name: "sizes/released", clause: "heap-is-released", twin: "HeapBytes" }, () =>
    Object.entries(DROPPERS).map(([label, script]) => [label, withRoomFor(16, script(33), true)]),
  ),
]);
