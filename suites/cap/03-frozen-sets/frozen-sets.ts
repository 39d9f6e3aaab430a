/** A set never changes once it is built. */

import type { Grant, Mount } from "../../../adapter/grants.ts";
import { CAPABILITY_KINDS, type CapabilityKind, FS_OPERATIONS } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import { LOOKUP, MODULE, OPERATIONS, type Operation, uncaughtDenial } from "../../../harness/catalog/operations.ts";
import { times, withRepeats } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { building, configurations, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import type { GrantedFakes } from "../../../harness/drivers/embedding/grants.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry, lines, runtimeError, subsets } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

/** The handle of the set that `building` makes. */
const SET = "capabilities";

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

async function runUnderClone(session: Session, script: string, fakes: GrantedFakes): Promise<Observation> {
  const prepared = await session.prepare({ script }, { fakes });
  return session.execute({ ...prepared, request: { ...prepared.request, capabilities: "clone" } });
}

async function linkUnderClone(session: Session): Promise<void> {
  await session.build();
  const fakes = await session.grant({ modules: { [MODULE]: "let m = 1" } });
  await session.step("cloneCapabilities", { capabilities: fakes.name, clone: "clone" });
  const { linked, script, request } = await session.prepare({ script: `import "${MODULE}"` }, { fakes, link: false });
  const link = { linked, script, engine: ENGINE, operationId: request.executionId, capabilities: "clone" };
  session.equal("link", (await session.step("link", link)).status, "ok");
}

/** Grants that hold nothing, or that hint at another kind, beside a plain one of each kind. */
function variedGrants(): [label: string, grant: Grant][] {
  const mounting = (...mounts: Mount[]): Grant => ({ kind: "Filesystem", mounts });
  const root = plainMount("data", 1);
  return [
    ...CAPABILITY_KINDS.map((kind): [string, Grant] => [kind, grantOf(kind, 1)]),
    ["no variables", { kind: "Environment", entries: [] }],
    ["a protected key", { kind: "Environment", entries: [{ key: "TSUMUGI_A", value: "", classification: "Secret" }] }],
    ["a mount for imports alone", mounting({ ...root, operations: ["Import"] })],
    ["a mount with every operation", mounting({ ...root, operations: [...FS_OPERATIONS] })],
    ["a mount and its alias", mounting(root, { ...root, mount: "alias" })],
  ];
}

function withEachGrant(check: (session: Session, grant: Grant) => Promise<unknown>): () => Cell[] {
  return () =>
    variedGrants().map(([label, grant]) => [
      label,
      async (session: Session) => {
        session.need("buildCapabilities", await building([grant])(session));
        await check(session, grant);
      },
    ]);
}

async function containsOnly(session: Session, { kind }: Grant): Promise<void> {
  session.equal("contains", (await session.step("inspectCapabilities", { capabilities: SET })).contains, [kind]);
}

async function clonesAreAlike(session: Session): Promise<void> {
  await session.step("cloneCapabilities", { capabilities: SET, clone: "clone" });
  await session.step("cloneCapabilities", { capabilities: "clone", clone: "second" });
  const original = await identity(session, SET);
  session.equal("the clone", await identity(session, "clone"), original);
  session.equal("the clone's clone", await identity(session, "second"), original);
}

/** Nothing looks at the set before the builder changes, so nothing that it works out on first use is fixed yet. */
async function firstSeenAfterAChange(session: Session, grant: Grant): Promise<void> {
  session.need("buildCapabilities", await session.step("buildCapabilities", { capabilities: "twin", grants: [grant] }));
  const addable = CAPABILITY_KINDS.filter((kind) => kind !== grant.kind || kind === "HostFunction");
  await session.step("changeBuilder", { capabilities: SET, grants: addable.map((kind) => grantOf(kind, 2)) });
  await session.step("cloneCapabilities", { capabilities: SET, clone: "clone" });
  const untouched = await identity(session, "twin");
  session.equal("the set", await identity(session, SET), untouched);
  session.equal("a clone made afterwards", await identity(session, "clone"), untouched);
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
      session.expect(await runUnderClone(session, call, fakes), { outcome, calls });
      const ungranted = name === "mkdir" ? 'read_file("f")' : name === "now" ? "input()" : "now()";
      session.expect(await runUnderClone(session, ungranted, fakes), {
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
      const unchanged = { outcome: uncaughtDenial(operation), calls: ["function.call checkpoint"] };
      session.expect(seen, unchanged);
      session.equal("the set", await identity(session, fakes.name), before);
      if (when === "during") return;
      await session.step("cloneCapabilities", { capabilities: fakes.name, clone: "clone" });
      session.expect(await runUnderClone(session, script, fakes), unchanged);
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
  everyCellOnce({ name: "fields/contains", clause: "set-contains-what-was-granted" }, withEachGrant(containsOnly)),
  everyCellOnce({ name: "fields/clones", clause: "clone-is-the-same-authority" }, withEachGrant(clonesAreAlike)),
  everyCellOnce(
    { name: "fields/builder-changed", clause: "built-set-is-frozen" },
    withEachGrant(firstSeenAfterAChange),
  ),
  ...OPERATIONS.map(cloned),
  {
    name: "clone/import",
    clause: "clone-is-the-same-authority",
    twin: "CAP-AT-16/granted",
    backends: "none",
    play: linkUnderClone,
  },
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
