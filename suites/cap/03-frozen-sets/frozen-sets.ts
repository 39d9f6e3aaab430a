/** A set never changes once it is built. */

import type { Grant } from "../../../adapter/grants.ts";
import { CAPABILITY_KINDS, type CapabilityKind } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import { LOOKUP, OPERATIONS, type Operation, uncaughtDenial } from "../../../harness/catalog/operations.ts";
import { times, withRepeats } from "../../../harness/catalog/sizes.ts";
import { everyCellOnce, offered } from "../../../harness/cells.ts";
import { building, configurations, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry, lines, runtimeError, subsets } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

/** A grant of a kind. Those with different serials differ in everything. */
function grantOf(kind: CapabilityKind, serial: number): Grant {
  const policyId = u128(serial);
  switch (kind) {
    case "Environment":
      return { kind, entries: [{ key: `KEY${serial}`, value: "v", classification: "Public" }] };
    case "Filesystem":
      return { kind, mounts: [plainMount(`m${serial}`, serial)] };
    case "ProcessExit":
      return { kind, policyId };
    case "HostFunction":
      return { kind, id: policyId };
    default:
      return { kind, policyId, fake: `${kind}${serial}` };
  }
}

async function inspectEverySubset(session: Session): Promise<void> {
  session.equal("the empty set contains", (await session.step("inspectCapabilities", {})).contains, []);
  for (const kinds of subsets(CAPABILITY_KINDS)) {
    const capabilities = `set-${kinds.join("-")}`;
    const grants = kinds.map((kind) => grantOf(kind, 1));
    session.need("buildCapabilities", await session.step("buildCapabilities", { capabilities, grants }));
    const { contains } = await session.step("inspectCapabilities", { capabilities });
    if (!session.equal("contains", contains.toSorted(), kinds.toSorted())) return;
  }
}

async function identity(session: Session, capabilities: string): Promise<unknown> {
  const { id, contains } = await session.step("inspectCapabilities", { capabilities });
  return { id, contains: contains.toSorted() };
}

function cloned(operation: Operation): Entry {
  const { name, register, grant, call, outcome, calls } = operation;
  return {
    name: `clone/${name}`,
    clause: "clone-is-the-same-authority",
    async play(session) {
      await session.build({ register });
      const fakes = await session.grant(grant);
      await session.step("cloneCapabilities", { capabilities: fakes.name, clone: "clone" });
      session.equal("the clone", await identity(session, "clone"), await identity(session, fakes.name));
      const runClone = async (script: string) => {
        const prepared = await session.prepare({ script }, { fakes });
        return session.execute({ ...prepared, request: { ...prepared.request, capabilities: "clone" } });
      };
      session.expect(await runClone(call), { outcome, calls });
      const ungranted = name === "mkdir" ? 'read_file("f")' : name === "now" ? "input()" : "now()";
      session.expect(await runClone(ungranted), {
        outcome: runtimeError(name === "mkdir" ? "sandbox" : "capability"),
        calls: [],
      });
    },
  };
}

/** The builder gains the operation's grant after the set was built: before the run, or from inside a callback. */
function changedBuilder(operation: Operation, when: "before" | "during"): Entry {
  return {
    name: `builder-changed-${when}-run/${operation.name}`,
    clause: "built-set-is-frozen",
    twin: grantedCase(operation),
    async play(session) {
      await session.build({ register: [LOOKUP, { name: "checkpoint" }] });
      const fakes = await session.grant({ functions: ["checkpoint"] });
      const change = { capabilities: fakes.name, grants: session.fakesFor(operation.grant).grants };
      const before = await identity(session, fakes.name);
      if (when === "before") await session.step("changeBuilder", change);
      const orders = when === "during" ? [{ order: "changeBuilder" as const, ...change }] : [];
      const script = lines("checkpoint()", operation.call);
      const seen = await session.run({ script, inject: [{ method: "function.call", orders }] }, { fakes });
      session.expect(seen, { outcome: uncaughtDenial(operation), calls: ["function.call checkpoint"] });
      session.equal("the set", await identity(session, fakes.name), before);
    },
  };
}

async function changeRegistry(session: Session): Promise<void> {
  await session.build({ register: [LOOKUP] });
  // An unregistered name is granted under this ID.
  const hostFunctions = session.hostFunctions([{ name: "late", id: u128(0xdead) }]);
  await session.step("changeRegistry", { engine: ENGINE, hostFunctions });
  const seen = await session.run({ script: lines("lookup()", "late()"), grant: { functions: ["lookup", "late"] } });
  session.expect(seen, { outcome: runtimeError("name"), calls: ["function.call lookup"] });
}

const SINGLE_KINDS = CAPABILITY_KINDS.filter((kind) => kind !== "HostFunction");
const twice = (kind: CapabilityKind, second: number): Grant[] => [grantOf(kind, 1), grantOf(kind, second)];
/** In no order of IDs. */
const scatteredFunction = (index: number): Grant => grantOf("HostFunction", 1 + ((index * 389) % 1009));
const oneOfEach = CAPABILITY_KINDS.map((kind) => grantOf(kind, 1));

export default cases("CAP-AT-03", [
  { name: "contains", clause: "set-contains-what-was-granted", backends: "none", play: inspectEverySubset },
  ...OPERATIONS.map(cloned),
  ...OPERATIONS.flatMap((operation) => [changedBuilder(operation, "before"), changedBuilder(operation, "during")]),
  { name: "registry-changed", clause: "built-registry-is-frozen", twin: grantedCase(LOOKUP), play: changeRegistry },
  ...configurations("kinds", "kind-is-granted-once", building, {
    variant: "DuplicateCapability",
    accepted: { "one-of-each": oneOfEach },
    refused: Object.fromEntries(
      SINGLE_KINDS.flatMap((kind) => [
        [`${kind}-twice`, twice(kind, 2)],
        [`${kind}-twice-alike`, twice(kind, 1)],
        [`${kind}-again-later`, [...oneOfEach, grantOf(kind, 2)]],
      ]),
    ),
  }),
  ...configurations("empty-environment", "kind-is-granted-once", building, {
    variant: "DuplicateCapability",
    accepted: { once: [{ kind: "Environment", entries: [] }] },
    refused: { "then-another": [{ kind: "Environment", entries: [] }, grantOf("Environment", 1)] },
  }),
  everyCellOnce({ name: "functions/sizes", clause: "function-is-granted-once" }, () => [
    ...offered(building, "accepted", [["257 functions", times(257, scatteredFunction)]]),
    ...offered(building, "refused", withRepeats(257, scatteredFunction, scatteredFunction)),
  ]),
  ...configurations("functions", "function-is-granted-once", building, {
    accepted: { two: twice("HostFunction", 2) },
    refused: {
      "one-twice": twice("HostFunction", 1),
      "one-again-later": [...twice("HostFunction", 2), grantOf("HostFunction", 1)],
    },
  }),
]);
