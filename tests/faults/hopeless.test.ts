/** Engines that give one answer to everything must fail broadly, not on a case or two. */
import { afterAll, expect, test } from "vitest";
import { Workshop } from "./workshop.ts";

const workshop = new Workshop();
afterAll(() => workshop.remove());

const AUTHORIZE = "capabilities/authorize.ts";
const GRANTS = "grants: grantsOf(capabilities),";
const STAND_INS = `{ Environment: new Map(), ProcessExit: {}, Clock: { nowUtc: () => 0n }, Stdin: { readLine: () => null },
  Stdout: { writeAll() {}, flush() {} }, ...grantsOf(capabilities) }`;

const ENGINES = {
  "allows everything": [
    ["execution/execution.ts", GRANTS, `grants: ${STAND_INS},`],
    [AUTHORIZE, "!grants.HostFunction?.includes(registered.descriptor.id)", "false"],
    [AUTHORIZE, "!needed.every((operation) => root.operations.includes(operation))", "false"],
    [AUTHORIZE, "grants.Filesystem.root(target.mount)", "grants.Filesystem.roots()[0]"],
  ],
  "denies everything": [["execution/execution.ts", GRANTS, "grants: {},"]],
  "does nothing": [["execution/execution.ts", "yield* this.#runtime.run(linked.root);", ""]],
};

const ONLY = ["01", "02", "05", "06", "12", "18", "19", "29"].map((number) => `CAP-AT-${number}`);

test.each(Object.entries(ENGINES))("an engine that %s", async (name, edits) => {
  const engine = await workshop.newEngine();
  const { requirements, cases, gate } = await engine.withPatch({ name, edits }, (run) =>
    run({ only: ONLY, surface: "embedding", backend: "tree" }),
  );
  expect(gate.holds).toBe(false);
  expect(requirements.filter(({ id }) => ONLY.includes(id)).map(({ status }) => status)).toEqual(
    ONLY.map(() => "fail"),
  );
  expect(cases.filter(({ status }) => status !== "pass").length / cases.length).toBeGreaterThan(0.25);
});
