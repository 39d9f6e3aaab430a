/** CAP-AT-02: each capability enables its own operations, and only those. */

import {
  EVERY_GRANT,
  FILE_CALLS,
  handOver,
  LOOKUP,
  mount,
  OPERATIONS,
  type Operation,
  operationNamed,
  REAL_PATHS,
  uncaughtDenial,
} from "../../../harness/catalog/operations.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import { completed } from "../../../harness/rows/outcomes.ts";
import { product, subsets } from "../../../harness/rows/product.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { attempt, ensureRaises, lines, literal } from "../../../harness/rows/script.ts";
import { COMMAND_GRANTS, denialsOf, SILENT_OPERATIONS, survey } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

const KINDS = Object.keys(EVERY_GRANT) as (keyof Grants)[];

function only(kinds: (keyof Grants)[]): Grants {
  return Object.fromEntries(kinds.map((kind) => [kind, EVERY_GRANT[kind]]));
}

function allBut(missing: keyof Grants): Grants {
  return only(KINDS.filter((kind) => kind !== missing));
}

function granted({ name, register, grant, statement, call, outcome, stdout, calls, files }: Operation): Entry[] {
  return [
    {
      name: `${name}/granted`,
      clause: "granted-operation-works",
      register,
      grant: { ...grant, stdout: true },
      script: statement,
      expect: { outcome, stdout, calls, files },
      cli: !register,
    },
    {
      name: `${name}/alone`,
      clause: "one-grant-suffices",
      register,
      grant,
      script: call,
      expect: { outcome, calls, files },
    },
  ];
}

function beside({ operation, kind }: { operation: Operation; kind: keyof Grants }): Entry[] {
  const { name, call, calls, outcome, capability } = operation;
  const common = { register: [LOOKUP], script: call };
  const denial = {
    ...common,
    clause: "no-grant-implies-another",
    twin: grantedCase(operation),
    before: handOver(operation),
    expect: { outcome: uncaughtDenial(operation), calls: [] },
  };
  if (kind !== capability) {
    const works = { ...common, clause: "one-grant-suffices", expect: { outcome, calls } };
    return [
      { ...works, name: `${name}/without-${kind}`, grant: allBut(kind) },
      { ...denial, name: `${name}/only-${kind}`, grant: only([kind]) },
    ];
  }
  const lacking = { ...denial, name: `${name}/without-${kind}`, grant: allBut(kind) };
  if (name === "print") return [lacking];
  const stdout = operation.denials.map((error) => `${error}\n`);
  const caught = { script: attempt(call), expect: { outcome: completed, stdout, calls: [] } };
  return [lacking, { ...lacking, ...caught, name: `${lacking.name}-caught` }];
}

/** One operation of each kind that a running script can use. `exit` ends the run, so it is last. */
const ONE_OF_EACH = ["env", "now", "input", "print", "file_size", "lookup", "exit"].map(operationNamed);

function mix(kinds: (keyof Grants)[]): Entry {
  const allowed = ONE_OF_EACH.filter(({ capability }) => kinds.includes(capability));
  const probes = ONE_OF_EACH.map((operation) =>
    allowed.includes(operation) ? operation.call : ensureRaises(operation.call, ...operation.denials),
  );
  return {
    name: `mix/${kinds.join("+") || "none"}`,
    clause: "no-grant-implies-another",
    twin: kinds.length === KINDS.length ? undefined : `mix/${KINDS.join("+")}`,
    register: [LOOKUP],
    before: [{ script: "", grant: EVERY_GRANT }],
    grant: only(kinds),
    script: lines(...probes),
    expect: { outcome: allowed.at(-1)?.outcome ?? completed, calls: allowed.flatMap(({ calls }) => calls) },
  };
}

const PRINTED = "printed-through-the-adapter";

/** The mount lacks these names and the real working folder has them. */
const realNames = FILE_CALLS.filter(({ subject }) => subject in REAL_PATHS).map(
  (builtin): Entry => ({
    name: `${builtin.name}/only-in-the-real-folder`,
    clause: "grant-reaches-its-adapter-alone",
    twin: grantedCase(builtin),
    grant: { mounts: { default: mount() }, stdout: true },
    watchProcess: true,
    script: attempt(`print(${builtin.call(literal(REAL_PATHS[builtin.subject] ?? ""))})`),
    expect: {
      outcome: completed,
      stdout: builtin.needs.includes("Write") ? "true\n" : [`${builtin.absent}\n`, "host\n"],
    },
  }),
);

const realStdout: Entry = {
  name: "print/not-on-the-real-stdout",
  clause: "grant-reaches-its-adapter-alone",
  twin: "print/granted",
  async play(session) {
    await session.build();
    const seen = await session.run({ script: `print("${PRINTED}")`, grant: { stdout: true } });
    session.expect(seen, { outcome: completed, stdout: `${PRINTED}\n` });
    session.findings.push(...leakFindings("the real stdout", session.realStdout(), [PRINTED]));
  },
};

const lackingOne = (["env", "clock", "stdin", "mounts", "exit"] as const).map((kind) => {
  const { [kind]: _withheld, ...grant } = COMMAND_GRANTS;
  const probes = denialsOf(SILENT_OPERATIONS.filter(({ capability }) => capability === kind));
  return survey(
    { name: `all-options-but-${kind}`, clause: "no-grant-implies-another", twin: grantedCase({ name: "print" }) },
    grant,
    probes,
  );
});

export default cases("CAP-AT-02", [
  ...realNames,
  realStdout,
  ...OPERATIONS.flatMap(granted),
  ...product({ operation: OPERATIONS, kind: KINDS }).flatMap(beside),
  ...subsets(KINDS).map(mix),
  ...lackingOne,
]);
