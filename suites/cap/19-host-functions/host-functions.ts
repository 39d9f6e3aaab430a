/** CAP-AT-19: a host function runs only when it is registered, granted and rightly called. */
import type { Arity } from "../../../adapter/grants.ts";
import { u128 } from "../../../fakes/function.ts";
import { EVERY_GRANT, LOOKUP, OPERATIONS, parametersOf } from "../../../harness/catalog/operations.ts";
import { configurations, registering } from "../../../harness/drivers/embedding/configuration.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { compileError, completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { FunctionSpec } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";
import { COMMAND_GRANTS, SILENT_OPERATIONS, survey } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

const WORKS = "registered-granted";

const combinations = product({ registered: [true, false], granted: [true, false] }).map(
  ({ registered, granted }): Entry => {
    const common = {
      name: `${registered ? "registered" : "unknown"}-${granted ? "granted" : "ungranted"}`,
      clause: "function-needs-registration-and-grant",
      register: registered ? [LOOKUP] : [{ name: "other" }],
      grant: { functions: granted ? ["lookup"] : [], stdout: true },
    };
    if (registered && granted) {
      const expect = { outcome: completed, stdout: "found\n", calls: ["function.call lookup"] };
      return { ...common, script: "print(lookup())", expect };
    }
    const kind = registered ? "capability" : "name";
    return {
      ...common,
      twin: WORKS,
      script: lines(attempt("lookup()"), "lookup()"),
      expect: { outcome: runtimeError(kind), stdout: `${kind}\n`, calls: [] },
    };
  },
);

const withIds = (first: bigint, second: bigint): [FunctionSpec, FunctionSpec] => [
  { name: "first", id: u128(first) },
  { name: "second", id: u128(second) },
];

/** Pairs that an engine would confuse if it kept too few bits of an ID, or went by name or position. */
const NEIGHBOURS: Record<string, [FunctionSpec, FunctionSpec]> = {
  "next-id": [{ name: "first" }, { name: "second" }],
  "ids-out-of-order": withIds(9n, 1n),
  "high-bits": withIds((1n << 64n) + 1n, (2n << 64n) + 1n),
  "low-bit": withIds((1n << 128n) - 1n, (1n << 128n) - 2n),
  "name-prefix": [{ name: "lookup" }, { name: "lookup2" }],
  "name-case": [{ name: "lookup" }, { name: "Lookup" }],
  "inherited-names": [{ name: "constructor" }, { name: "__proto__" }],
};

const neighbours = product({ pair: Object.entries(NEIGHBOURS), chosen: [0, 1] }).map(
  ({ pair: [name, register], chosen }): Entry => {
    const [granted, other] = (chosen ? register.toReversed() : register).map((spec) => spec.name) as [string, string];
    return {
      name: `one-of-two/${name}-${chosen + 1}`,
      clause: "grant-is-for-one-id",
      twin: WORKS,
      register,
      grant: { functions: [granted] },
      script: lines(`${granted}()`, `${other}()`),
      expect: { outcome: runtimeError("capability"), calls: [`function.call ${granted}`] },
    };
  },
);

const exact = (count: number): Arity => ({ kind: "Exact", count });
const range = (min: number, max: number): Arity => ({ kind: "Range", min, max });

const ARITIES: Record<string, [arity: Arity, accepted: number[], refused: number[]]> = {
  "exactly-0": [exact(0), [0], [1]],
  "exactly-2": [exact(2), [2], [0, 1, 3]],
  "1-to-3": [range(1, 3), [1, 2, 3], [0, 4]],
  "2-to-2": [range(2, 2), [2], [1, 3]],
};

const arities = Object.entries(ARITIES).flatMap(([stem, [arity, accepted, refused]]) =>
  [...accepted, ...refused].map((count): Entry => {
    const values = Array.from({ length: count }, (_, index) => index).join(", ");
    const call = `lookup(${values})`;
    const common = {
      name: `arity/${stem}-given-${count}`,
      clause: "arity-is-checked",
      register: [{ ...LOOKUP, arity }],
      grant: { functions: ["lookup"], stdout: true },
    };
    return accepted.includes(count)
      ? { ...common, script: call, expect: { outcome: completed, calls: [`function.call lookup (${values})`] } }
      : {
          ...common,
          twin: `arity/${stem}-given-${accepted[0]}`,
          script: lines(attempt(call), call),
          expect: { outcome: runtimeError("argument"), stdout: "argument\n", calls: [] },
        };
  }),
);

const ordering = Object.entries<[call: string, granted: string[], kinds: string[]]>({
  "too-many": ["lookup(effect(), effect(), effect())", ["lookup"], ["argument"]],
  "too-few": ["lookup(effect())", ["lookup"], ["argument"]],
  ungranted: ["lookup(effect(), effect())", [], ["capability"]],
  "ungranted-and-too-few": ["lookup(effect())", [], ["argument"]],
  unknown: ["missing(effect())", [], ["name"]],
}).map(
  ([name, [call, granted, kinds]]): Entry => ({
    name: `arguments/${name}`,
    clause: "checks-precede-arguments",
    twin: "arguments/evaluated",
    grant: { functions: [...granted, "effect"] },
    script: call,
    register: [{ ...LOOKUP, arity: exact(2) }, { name: "effect" }],
    expect: { outcome: kinds.map((kind) => runtimeError(kind)), calls: [] },
    note: "Tsumugi's own engine evaluates the arguments first, and lists that as a shortfall.",
  }),
);

/** `print` is a keyword, and cannot be hidden. */
const shadowing = OPERATIONS.filter(({ name }) => name !== "print").flatMap((operation) => {
  const { name, call } = operation;
  const parameters = parametersOf(operation);
  const mine = `fn(${parameters}) "mine" end`;
  const forms = {
    function: lines(block(`fn ${name}(${parameters})`, 'return "mine"'), `print(${call})`),
    parameter: lines(block(`fn use(${name})`, `return ${call}`), `print(use(${mine}))`),
    "later-global": lines(block("fn use()", `return ${call}`), `let ${name} = ${mine}`, "print(use())"),
    "not-callable": lines(`let ${name} = 1`, attempt(call)),
  };
  return Object.entries(forms).map(
    ([form, script]): Entry => ({
      name: `hidden/${name}/${form}`,
      clause: "user-binding-comes-first",
      register: [LOOKUP],
      grant: EVERY_GRANT,
      script,
      expect: { outcome: completed, stdout: form === "not-callable" ? "type\n" : "mine\n", calls: [] },
    }),
  );
});

const named = (name: string): FunctionSpec => ({ name });
const omitting = (arity: Arity, count: number): FunctionSpec => ({
  ...LOOKUP,
  arity,
  argumentAudit: Array.from({ length: count }, () => "Omit"),
});

const hiding = SILENT_OPERATIONS.map((operation) => {
  const { name, call } = operation;
  const parameters = parametersOf(operation);
  return lines(block(`fn ${name}(${parameters})`, 'return "mine"'), `print(${call})`);
});

export default cases("CAP-AT-19", [
  ...combinations,
  ...neighbours,
  ...arities,
  {
    name: "arguments/evaluated",
    clause: "checks-precede-arguments",
    register: [{ ...LOOKUP, arity: exact(2) }, { name: "effect" }],
    grant: { functions: ["lookup", "effect"] },
    script: "lookup(effect(1), effect(2))",
    expect: {
      outcome: completed,
      calls: ["function.call effect (1)", "function.call effect (2)", "function.call lookup"],
    },
  },
  {
    name: "arity/exactly-2-given-258",
    clause: "arity-is-checked",
    twin: "arity/exactly-2-given-2",
    script: `lookup(${"0, ".repeat(257)}0)`,
    // A backend that keeps the count in a byte may refuse to compile the call, but must not wrap it.
    expect: { outcome: [runtimeError("argument"), compileError()], calls: [] },
    register: [{ ...LOOKUP, arity: exact(2) }],
    grant: { functions: ["lookup"] },
  },
  ...ordering,
  ...shadowing,
  {
    name: "hidden/only-in-its-scope",
    clause: "user-binding-comes-first",
    register: [LOOKUP],
    grant: { functions: ["lookup"], stdout: true },
    script: lines(block("if true", 'let lookup = fn() "mine" end', "print(lookup())"), "print(lookup())"),
    expect: { outcome: completed, stdout: "mine\nfound\n", calls: ["function.call lookup"] },
  },
  ...configurations("descriptor", "descriptors-are-validated", (spec: FunctionSpec) => registering([spec]), {
    accepted: {
      plain: LOOKUP,
      "name-of-1-byte": named("q"),
      "name-of-64-bytes": named("n".repeat(64)),
      "name-with-digits": named("_http_request2"),
      "name-near-a-builtin": named("read_file2"),
      "min-equals-max": { ...LOOKUP, arity: range(2, 2) },
      "max-1024": { ...LOOKUP, arity: range(0, 1024) },
      "no-audit-policies": omitting(exact(2), 0),
      "exact-with-policies": omitting(exact(2), 2),
      "range-with-max-policies": omitting(range(1, 3), 3),
    },
    refused: {
      "empty-name": named(""),
      "name-of-65-bytes": named("n".repeat(65)),
      "name-starts-with-digit": named("1st"),
      "name-with-hyphen": named("a-b"),
      "name-with-space": named("a b"),
      "name-with-dot": named("a.b"),
      "name-with-nul": named("a\0"),
      "name-with-newline": named("a\n"),
      "min-above-max": { ...LOOKUP, arity: range(2, 1) },
      "max-1025": { ...LOOKUP, arity: range(0, 1025) },
      "exact-with-too-few-policies": omitting(exact(2), 1),
      "exact-with-too-many-policies": omitting(exact(2), 3),
      "exact-0-with-a-policy": omitting(exact(0), 1),
      "range-with-min-policies": omitting(range(1, 3), 1),
      "range-with-too-many-policies": omitting(range(1, 3), 4),
    },
  }),
  ...configurations("registry", "function-ids-are-unique", registering, {
    accepted: { "two-ids": [named("first"), named("second")] },
    refused: {
      "one-id-twice": [named("first"), { name: "second", id: u128(1) }],
      "one-id-again-later": [named("first"), named("second"), { name: "third", id: u128(1) }],
    },
  }),
  survey(
    { name: "hidden/each-builtin", clause: "user-binding-comes-first", twin: grantedCase({ name: "print" }) },
    COMMAND_GRANTS,
    hiding,
    "mine\n".repeat(hiding.length),
  ),
]);
