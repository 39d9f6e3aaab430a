/** Bulk work is paid for whatever its operands, and a call is counted however often it has been made before. */
import { FETCH, folder } from "../../../harness/catalog/host.ts";
import {
  collectionMakers,
  ELEMENT_SCANS,
  type Maker,
  stringMakers,
  TEXT_SCANS,
} from "../../../harness/catalog/makers.ts";
import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { byteLength } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { beyondNothing } from "../../../harness/models/makers.ts";
import { attempt, block, budgetExceeded, cases, lines } from "../../../harness/rows/index.ts";

const BYTES_PER_FUEL = 64;
/** Most of its bytes are not characters, and it passes the 16 KiB after which bulk work checks in. */
const TEXT = `aB${"紡".repeat(5500)}`;

function scanning(scripts: string[], size: number): Maker[] {
  const grant = { ...folder({}), stdout: true, functions: ["fetch"] };
  return scripts.map((script) => ({ script, size, register: FETCH, grant }));
}

function texts(): Cell[] {
  return [...stringMakers(TEXT), ...scanning(TEXT_SCANS, byteLength(TEXT))].map((maker) =>
    beyondNothing(maker, TEXT, 0, { Fuel: Math.floor(maker.size / BYTES_PER_FUEL) }),
  );
}

function elements(stress: boolean): Cell[] {
  const count = stress ? 1025 : 65;
  return [...collectionMakers(count), ...scanning(ELEMENT_SCANS, count)].map((maker) =>
    beyondNothing(maker, "", count, { Fuel: maker.size }),
  );
}

const REPEATS = 33;

/** With `granted`, some of the calls find nothing or fail, as a second `remove` does. */
function repeated(granted: boolean): Cell[] {
  return OPERATIONS.filter(({ name }) => !(granted && name === "exit")).map(({ name, call, grant, register }) => {
    const handler = granted ? "" : block('if e["type"] != "capability" and e["type"] != "sandbox"', "not_a_denial");
    const once = attempt(granted ? call : lines(call, "not_denied"), handler);
    return [
      `${name}, ${REPEATS + 1} times`,
      {
        register,
        script: block(`for i in range(0, ${REPEATS + 1})`, once),
        grant: granted ? grant : {},
        limits: { HostCalls: REPEATS },
        expect: { outcome: budgetExceeded("HostCalls") },
      },
    ];
  });
}

export default cases("TM-AT-05", [
  everyCell({ name: "sizes/text", clause: "fuel-bulk-text" }, texts),
  everyCell({ name: "sizes/elements", clause: "fuel-bulk-elements" }, elements),
  everyCellOnce({ name: "sizes/repeated-calls", clause: "host-calls-boundary", twin: "HostCalls" }, () =>
    repeated(true),
  ),
  everyCell({ name: "sizes/repeated-denials", clause: "denied-call-is-counted", twin: "HostCalls" }, () =>
    repeated(false),
  ),
]);
