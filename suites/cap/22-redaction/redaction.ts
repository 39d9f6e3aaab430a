/**
 * CAP-AT-22. The serializer's format is the engine's own, so it is judged by what its text depends on: two values
 * that differ only in what a policy hides must give the same text. That rules out any encoding or hash of them.
 */

import type { Value } from "../../../adapter/data.ts";
import type { HostFunctionDescriptor } from "../../../adapter/grants.ts";
import { AUDIT_VALUE_POLICIES, type AuditValuePolicy } from "../../../adapter/names.ts";
import { descriptor } from "../../../fakes/function.ts";
import { type Plain, showValue } from "../../../fakes/values.ts";
import { ODD_FLOATS } from "../../../harness/catalog/floats.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { EngineDied } from "../../../harness/errors.ts";
import { cases, type Entry, product, toValue } from "../../../harness/rows/index.ts";
import { leakFindings, show } from "../../../harness/rows/judge.ts";

const SECRET = "secret-value-83af21";
const OTHER = "public_thing_590BC7";

/** Of each three, the second differs from the first in content alone, and the third in length too. */
const SAMPLES: Record<string, Plain[]> = {
  str: [SECRET, OTHER, `${OTHER}+`],
  int: [4_111_111_111, 5_222_222_222, 7],
  float: [1234.5, 9876.5, 0.5],
  bool: [true, false, false],
  "short-str": ["a", "b", ""],
  "long-str": [SECRET.repeat(300), OTHER.repeat(300), `${OTHER.repeat(300)}+`],
  "long-list": [[...Array(300).fill(0), SECRET], [...Array(300).fill(1), OTHER], Array(300).fill(1)],
  list: [[SECRET], [OTHER], [OTHER, OTHER]],
  "nested-list": [[[[SECRET]]], [[[OTHER]]], []],
  "dict-value": [{ key: SECRET }, { key: OTHER }, {}],
  "dict-key": [{ [SECRET]: 1 }, { [OTHER]: 1 }, {}],
};

type Place = "argument" | "result";

async function redact(session: Session, policy: AuditValuePolicy, place: Place, value: Value): Promise<string> {
  const policies = { argumentAudit: [policy], resultAudit: policy, arity: { kind: "Exact", count: 1 } as const };
  const texts = await session.step("redact", {
    descriptor: descriptor("lookup", policies),
    arguments: [place === "argument" ? value : toValue(null)],
    result: place === "result" ? value : toValue(null),
  });
  session.findings.push(...leakFindings("the serialised call", JSON.stringify(texts), [SECRET]));
  return place === "result" ? texts.result : (texts.arguments[0] ?? "");
}

const hiding = product({
  policy: AUDIT_VALUE_POLICIES,
  place: ["argument", "result"] as const,
  sample: Object.entries(SAMPLES),
}).map(
  ({ policy, place, sample: [type, values] }): Entry => ({
    name: `${policy}/${place}/${type}`,
    clause: "redaction-shows-no-content",
    backends: "none",
    async play(session) {
      const [secret, sameLength, otherLength] = values.map(toValue) as [Value, Value, Value];
      const text = await redact(session, policy, place, secret);
      const compare = async (other: Value, shown: boolean | undefined): Promise<void> => {
        const otherText = await redact(session, policy, place, other);
        const check = `text for ${showValue(other)}, beside that for ${showValue(secret)}`;
        const expected = shown ? `anything but ${show(text)}` : show(text);
        if (shown !== undefined) session.check(check, (otherText !== text) === shown, expected, show(otherText));
      };
      await compare(sameLength, false);
      // What the length of a number or a Bool is, is open.
      await compare(otherLength, policy !== "LengthOnly" ? false : /^(int|float|bool)$/.test(type) ? undefined : true);
      await compare(toValue(null), policy !== "Omit");
    },
  }),
);

/** The values of each type that a test for truth, for wholeness or for what a value holds would set apart. */
const OF_ONE_TYPE: Record<string, Value[]> = {
  Int: [1, 0, -1, 2n ** 63n - 1n].map(toValue),
  Float: [toValue(0.5), ...ODD_FLOATS],
  Str: ["a", "", "1", "null", "é"].map(toValue),
  List: [[1], [], [null], ["a"], [1, "a"]].map(toValue),
  Dict: ([{ a: 1 }, {}, { a: "b" }, { type: "error", message: "m" }] as Plain[]).map(toValue),
};

function oddValues(): Cell[] {
  return Object.entries(OF_ONE_TYPE).map(([type, values]) => showsNoDifference(`each ${type}`, "TypeOnly", values));
}

/** Values of one type and one length, whether that counts elements, characters or bytes. */
const OF_ONE_LENGTH: Plain[][] = [
  ["abcd", "1234", "null", "    ", "@a/b", "ABCD", '"a"\n'],
  ["é", "ü"],
  [
    ["a", "a"],
    ["a", "b"],
    ["b", "a"],
  ],
  [{ type: "a" }, { line: "1" }],
];

const error = (code: string, message: string): Value => ({ type: "error", code, message });
const ERRORS = [error("host", SECRET), error("host", OTHER), error("name", SECRET)];

function showsNoDifference(label: string, policy: AuditValuePolicy, values: Value[]): Cell {
  return [
    `${label} under ${policy}`,
    async (session) => {
      if (!(await canBeMade(session, values.at(-1) as Value))) return;
      for (const place of ["argument", "result"] as const) {
        let first: string | undefined;
        for (const value of values) {
          const text = await redact(session, policy, place, value);
          first ??= text;
          const check = `text for the ${place} ${showValue(value)}, beside that for ${showValue(values[0] as Value)}`;
          if (!session.equal(check, text, first)) return;
        }
      }
    },
  ];
}

/** An adapter may have no way to make an Error or a function. */
async function canBeMade(session: Session, value: Value): Promise<boolean> {
  if (!/"type":"(error|fn)"/.test(JSON.stringify(value))) return true;
  try {
    await redact(session, "Omit", "result", value);
    return true;
  } catch (thrown) {
    if (thrown instanceof EngineDied) throw thrown;
    return false;
  }
}

function everyType(): Cell[] {
  const plain = [toValue(null), ...[true, false, 0, 0.5, "", [], {}].map(toValue)];
  const inLists = ERRORS.map((item): Value => ({ type: "list", items: [item] }));
  return [
    showsNoDifference("each plain type", "Omit", plain),
    showsNoDifference("a function", "Omit", [toValue(null), { type: "fn" }]),
    showsNoDifference("Errors", "Omit", [toValue(null), ...ERRORS]),
    ...OF_ONE_LENGTH.map((values) => showsNoDifference("values of one length", "LengthOnly", values.map(toValue))),
    ...(["TypeOnly", "LengthOnly"] as const).flatMap((policy) => [
      showsNoDifference("Errors", policy, ERRORS),
      showsNoDifference("Errors in a List", policy, inLists),
    ]),
  ];
}

const POSITIONS: Record<string, Partial<HostFunctionDescriptor>> = {
  default: { argumentAudit: [], resultAudit: "LengthOnly" },
  rising: { argumentAudit: ["Omit", "TypeOnly", "LengthOnly"], resultAudit: "Omit" },
  falling: { argumentAudit: ["LengthOnly", "TypeOnly", "Omit"], resultAudit: "TypeOnly" },
};

/** Whatever the format, each place must give away what its own policy allows. */
const byPosition = product({ policies: Object.entries(POSITIONS), count: [2, 3, 70] }).map(
  ({ policies: [name, policies], count }): Entry => ({
    name: `positions/${name}-of-${count}`,
    clause: "redaction-policy-is-by-position",
    backends: "none",
    async play(session) {
      const max = Math.max(3, count);
      const repeated = Array.from({ length: max }, (_, at) => policies.argumentAudit?.[at % 3] ?? []).flat();
      const arity = { kind: "Range", min: 0, max } as const;
      const described = descriptor("lookup", { ...policies, argumentAudit: repeated, arity });
      const textsFor = async (value: Value): Promise<string[]> => {
        const values = Array.from({ length: count }, () => value);
        const texts = await session.step("redact", { descriptor: described, arguments: values, result: value });
        return [...texts.arguments, texts.result];
      };
      const short = await textsFor(toValue("a"));
      const long = await textsFor(toValue("abc"));
      const list = await textsFor(toValue(["a"]));
      const applied = short.map((text, at) =>
        text !== long[at] ? "LengthOnly" : text !== list[at] ? "TypeOnly" : "Omit",
      );
      const declared = Array.from({ length: count }, (_, at) => described.argumentAudit[at] ?? "Omit");
      session.equal("policy of each argument, then of the result", applied, [...declared, described.resultAudit]);
    },
  }),
);

export default cases("CAP-AT-22", [
  ...hiding,
  everyCellOnce({ name: "TypeOnly/fields", clause: "redaction-shows-no-content" }, oddValues),
  everyCellOnce({ name: "every-type", clause: "redaction-shows-no-content" }, everyType),
  ...byPosition,
]);
