/** A builtin evaluates and checks its arguments first, granted or not, and a bad call reaches no adapter (SD 3.7). */

import { OPERATIONS, type Operation } from "../../../harness/catalog/operations.ts";
import { cases, type Entry, type Expectation, runtimeError } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

const EFFECT = { name: "effect", returns: { type: "str", value: "f" } } as const;
/** These check the number of their arguments before they evaluate any. */
const ARITY_FIRST = ["input", "exit"];

function badCalls({ name, call }: Operation): [call: string, expect: Expectation][] {
  const given = call
    .slice(name.length + 1, -1)
    .split(", ")
    .filter(Boolean);
  const callWith = (values: string[]): string => `${name}(${values.join(", ")})`;
  const raises = (kind: string, calls: string[] = []): Expectation => ({ outcome: runtimeError(kind), calls });
  const evaluated = ARITY_FIRST.includes(name) ? [] : ["function.call effect"];
  const bad: [string, Expectation][] = [[callWith([...given, "effect()"]), raises("argument", evaluated)]];
  if (given.length === 0) return bad;
  bad.push([callWith(given.with(-1, "1 / 0")), raises("zero_division")]);
  // Whether an ungranted `exit` looks at its code is open.
  if (name === "exit") return bad;
  return [
    ...bad,
    [callWith(given.slice(0, -1)), raises("argument")],
    [callWith(given.with(0, "[]")), raises("builtin_type")],
  ];
}

export default cases(
  "CAP-AT-02",
  OPERATIONS.filter(({ name, register }) => !register && name !== "print").map(
    (operation): Entry => ({
      name: `${operation.name}/bad-calls`,
      clause: "call-is-checked-before-its-grant",
      twin: grantedCase(operation),
      async play(session) {
        await session.build({ register: [EFFECT] });
        for (const grant of [operation.grant, {}]) {
          const fakes = await session.grant({ ...grant, functions: [EFFECT.name] });
          for (const [script, expect] of badCalls(operation)) {
            if (!session.expect(await session.run({ script }, { fakes }), expect)) return;
          }
        }
      },
    }),
  ),
);
