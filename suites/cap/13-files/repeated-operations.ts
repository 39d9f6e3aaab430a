/** A mount's operations are a set. A list that names one again is refused, or means the same set. */
import { FS_OPERATIONS, type FsOperation } from "../../../adapter/names.ts";
import { FILE_OPERATIONS, mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed, ensureRaises, lines } from "../../../harness/rows/index.ts";

/** The least for each builtin, and all of them. */
const SETS: FsOperation[][] = [
  ...new Map(FILE_OPERATIONS.map(({ file }) => [file.needs.join(), file.needs])).values(),
  [...FS_OPERATIONS],
];

/** Tries each builtin that the set denies, and then the first that it allows. */
function probing(set: FsOperation[]): string {
  const allowed = FILE_OPERATIONS.filter(({ file }) => file.needs.every((operation) => set.includes(operation)));
  const denied = FILE_OPERATIONS.filter((operation) => !allowed.includes(operation));
  return lines(...denied.map(({ call }) => ensureRaises(call, "sandbox")), allowed[0]?.call ?? "");
}

async function meansTheSet(session: Session, set: FsOperation[]): Promise<void> {
  await session.build();
  const script = probing(set);
  const plain = await session.grant({ mounts: { default: mount(set) } });
  session.given(await session.run({ script }, { fakes: plain }), { outcome: completed });
  const idOf = async (capabilities: string): Promise<string> =>
    (await session.step("inspectCapabilities", { capabilities })).id;
  for (const listed of [...set.map((again) => [...set, again]), [...set, ...set, ...set]]) {
    session.notes.operations = listed.join(", ");
    const fakes = session.fakesFor({ mounts: { default: mount(listed) } });
    const built = await session.step("buildCapabilities", { capabilities: fakes.name, grants: fakes.grants });
    if (built.status !== "ok") continue;
    if (!session.expect(await session.run({ script }, { fakes }), { outcome: completed })) return;
    // No script can tell Write or List alone from nothing, but the ID can.
    if (!session.equal("set ID", await idOf(fakes.name), await idOf(plain.name))) return;
  }
}

export default cases("CAP-AT-13", [
  everyCellOnce({ name: "repeated-operations", clause: "missing-operation-is-a-sandbox-error" }, () =>
    SETS.map((set): Cell => [set.join("+"), (session) => meansTheSet(session, set)]),
  ),
]);
