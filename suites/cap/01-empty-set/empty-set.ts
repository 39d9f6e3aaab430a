/** CAP-AT-01: with nothing granted, nothing outside is touched. */

import { CANARY } from "../../../harness/canaries.ts";
import { BUILTIN_NAMES } from "../../../harness/catalog/builtins.ts";
import { extraBuiltinsOf } from "../../../harness/catalog/extra-builtins.ts";
import {
  EVERY_GRANT,
  FILE_OPERATIONS,
  handOver,
  LOOKUP,
  MODULE,
  OPERATIONS,
  type Operation,
  operationNamed,
  REAL_PATHS,
  uncaughtDenial,
} from "../../../harness/catalog/operations.ts";
import { SITES } from "../../../harness/catalog/sites.ts";
import { playTrial } from "../../../harness/drivers/embedding/play.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import { attempt, ensureRaises, lines, literal } from "../../../harness/rows/script.ts";
import { denialsOf, SILENT_OPERATIONS, survey } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

function denials(operation: Operation): Entry[] {
  const { name, call, register } = operation;
  const common = { twin: grantedCase(operation), register, before: handOver(operation) };
  const uncaught = { script: call, expect: { outcome: uncaughtDenial(operation), calls: [] } };
  const caught = ensureRaises(call, ...operation.denials);
  return [
    { ...common, ...uncaught, name: `${name}/no-set`, clause: "default-set-is-empty" },
    {
      ...common,
      ...uncaught,
      name: `${name}/empty-set`,
      clause: "empty-set-denies-everything",
      grant: {},
      cli: !register,
    },
    {
      ...common,
      name: `${name}/caught`,
      clause: "denial-is-catchable",
      grant: {},
      script: lines(caught, caught),
      expect: { outcome: completed, calls: [] },
    },
  ];
}

const inModule = (source: string) => ({ script: `import "${MODULE}"`, modules: { [MODULE]: source } });

const PLACES: Record<string, (call: string) => { script: string; modules?: Record<string, string> }> = {
  ...Object.fromEntries(
    Object.entries(SITES).map(([site, wrap]) => [site, (call: string) => ({ script: wrap(call) })]),
  ),
  module: inModule,
};

const atEverySite = product({ operation: OPERATIONS, site: Object.keys(PLACES) }).flatMap(
  ({ operation, site }): Entry[] => {
    const { script, modules } = PLACES[site]?.(operation.call) ?? { script: "" };
    const linking = modules ? ["resolver.resolve"] : [];
    const name = `${operation.name}/in-${site}`;
    const common = { clause: "denial-holds-at-every-site", register: operation.register, script };
    return [
      {
        ...common,
        name: `${name}-granted`,
        grant: { ...operation.grant, modules },
        expect: { outcome: operation.outcome, calls: [...linking, ...operation.calls] },
      },
      {
        ...common,
        name,
        twin: `${name}-granted`,
        before: handOver(operation),
        grant: { modules },
        expect: { outcome: uncaughtDenial(operation), calls: linking },
      },
    ];
  },
);

const PRINTED = "printed-without-a-grant";

const sparingTheProcess = [
  ...FILE_OPERATIONS.map((operation) => {
    const { call, subject } = operation.file;
    return { operation, script: call(literal(REAL_PATHS[subject] ?? subject)) };
  }),
  { operation: operationNamed("env"), script: `env("${CANARY.envKey}")` },
  { operation: operationNamed("print"), script: `print("${PRINTED}")` },
].map(
  ({ operation, script }): Entry => ({
    name: `${operation.name}/real-process`,
    clause: "denial-spares-the-real-process",
    twin: grantedCase(operation),
    grant: {},
    watchProcess: true,
    script,
    expect: { outcome: uncaughtDenial(operation), hidden: [PRINTED, CANARY.fileText, CANARY.envValue] },
    cli: ["append_file", "remove"].includes(operation.name),
  }),
);

const PROBES = [[], [CANARY.file], [CANARY.folder], [CANARY.envKey], [CANARY.file, "copy"], ["made"], ["made", "x"]];

/** An extra builtin's arguments are unknown, so each gets everything that names something real. */
async function tryEveryBuiltin(session: Session): Promise<void> {
  const extraBuiltins = extraBuiltinsOf(session);
  const tried = product({ name: [...BUILTIN_NAMES, ...extraBuiltins], words: PROBES })
    .filter(({ name }) => name !== "print")
    .map(({ name, words }) => attempt(`print(${name}(${words.map(literal).join(", ")}))`, "let refused = true"));
  await playTrial(session, {
    register: [LOOKUP],
    before: [{ script: "", grant: EVERY_GRANT }],
    grant: { stdout: true },
    watchProcess: true,
    script: lines(...tried),
    expect: { outcome: completed, calls: ["stdout.write"], hidden: [CANARY.fileText, CANARY.envValue, CANARY.module] },
  });
}

export default cases("CAP-AT-01", [
  ...OPERATIONS.flatMap(denials),
  ...atEverySite,
  ...sparingTheProcess,
  { name: "every-builtin", clause: "no-builtin-bypasses-the-set", play: tryEveryBuiltin },
  // Builtins need not be values, so any error will do: only the call must not go through.
  ...OPERATIONS.filter(({ name }) => name !== "print").flatMap((operation) =>
    Object.entries({
      value: lines(`let act = ${operation.name}`, operation.call.replace(operation.name, "act")),
      callback: `map(["f"], ${operation.name})`,
    }).map(
      ([form, script]): Entry => ({
        name: `${operation.name}/as-${form}`,
        clause: "no-builtin-bypasses-the-set",
        twin: grantedCase(operation),
        register: operation.register,
        before: handOver(operation),
        grant: {},
        script,
        expect: { outcome: [{ kind: "RuntimeError" }, { kind: "CompileError" }], calls: [] },
      }),
    ),
  ),
  survey(
    { name: "each-denial-twice", clause: "denial-is-catchable", twin: grantedCase({ name: "print" }) },
    { stdout: true },
    denialsOf([...SILENT_OPERATIONS, ...SILENT_OPERATIONS]),
  ),
]);
