/** What comes back from a host function, a panic included. */

import { hostError } from "../../../fakes/host.ts";
import { type Plain, showValue, toValue } from "../../../fakes/values.ts";
import { LOOKUP } from "../../../harness/catalog/operations.ts";
import { SITES_AND_TOP } from "../../../harness/catalog/sites.ts";
import { PANICKED, panicIn } from "../../../harness/catalog/stops.ts";
import { CONTEXT, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, internalFailure, refused, runtimeError } from "../../../harness/rows/outcomes.ts";
import type { Run } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const BUSY = { code: "busy", safeMessage: "busy", retryable: true };
const hosting = { register: [LOOKUP], grant: { functions: ["lookup"], stdout: true } };

const VALUES: Record<string, [source: string, value: Plain]> = {
  null: ["null", null],
  false: ["false", false],
  "largest-int": ["9223372036854775807", 2n ** 63n - 1n],
  "smallest-int": ["-9223372036854775807 - 1", -(2n ** 63n)],
  fraction: ["0.1", 0.1],
  "empty-string": ['""', ""],
  string: ['"é😀\\n\\""', 'é😀\n"'],
  list: ['[1, [], ["a", null]]', [1, [], ["a", null]]],
  dict: ['{"b": {}, "a": [true]}', { a: [true], b: {} }],
};

const crossing = Object.entries(VALUES).map(([name, [source, plain]]): Entry => {
  const returns = toValue(plain);
  return {
    ...hosting,
    name: `value/${name}`,
    clause: "values-cross-unchanged",
    register: [{ ...LOOKUP, returns }],
    script: lines(`let sent = ${source}`, "print(lookup(sent, 2) == sent)"),
    expect: { outcome: completed, stdout: "true\n", calls: [`function.call lookup (${showValue(returns)}, 2)`] },
  };
});

async function faultIds(session: Session): Promise<void> {
  await session.build(hosting);
  const ids: (string | undefined)[] = [];
  for (const context of ["first", "second"]) {
    await session.createContext(context);
    const run = { script: "lookup()", grant: hosting.grant, inject: panicIn("function.call") };
    const seen = await session.run(run, { context });
    session.given(seen, { outcome: internalFailure });
    const { reply } = seen;
    if (reply.status === "finished" && reply.outcome.kind === "InternalFailure") ids.push(reply.outcome.faultId);
  }
  // An adapter need not report the ID.
  session.check("fault IDs of two panics", ids[0] === undefined || ids[0] !== ids[1], "different", "the same");
}

const failing = Object.entries(SITES_AND_TOP).map(
  ([site, wrap]): Entry => ({
    ...hosting,
    name: `host-error/${site}`,
    clause: "callback-error-is-catchable",
    twin: grantedCase(LOOKUP),
    inject: [{ method: "function.call", nth: 1, reply: hostError("backend_down") }],
    script: lines(attempt(wrap("lookup(1)")), "print(lookup(2))"),
    expect: {
      outcome: completed,
      stdout: "host\nfound\n",
      calls: ["function.call lookup (1)", "function.call lookup (2)"],
    },
  }),
);

const panicking = Object.entries(SITES_AND_TOP).map(
  ([site, wrap]): Entry => ({
    ...hosting,
    name: `panic/${site}`,
    clause: "callback-panic-is-terminal",
    twin: grantedCase(LOOKUP),
    inject: panicIn("function.call"),
    script: lines(attempt(wrap("lookup()")), 'print("went on")'),
    expect: { ...PANICKED, calls: ["function.call lookup"] },
  }),
);

async function poison(session: Session, panicked: Run): Promise<void> {
  await session.build(hosting);
  await session.createContext("other");
  session.given(await session.run(panicked), { outcome: internalFailure });
  const again = { script: 'print("ran")', grant: hosting.grant };
  const poisoned = { outcome: refused("ContextPoisoned"), calls: [] };
  session.expect(await session.run(again), poisoned);
  session.equal("clear_user_state", (await session.step("clearUserState", { context: CONTEXT })).status, "refused");
  session.expect(await session.run(again), poisoned);
  session.expect(await session.run(again, { context: "other" }), { outcome: completed, stdout: "ran\n" });
}

export default cases("CAP-AT-21", [
  ...crossing,
  {
    ...hosting,
    name: "value/whole-float",
    clause: "values-cross-unchanged",
    register: [{ ...LOOKUP, returns: { type: "float", value: "3" } }],
    script: "print(type(lookup(2.0)) == type(1.5))",
    expect: { outcome: completed, stdout: "true\n", calls: ["function.call lookup (2.0)"] },
  },
  {
    ...hosting,
    name: "equal-calls-are-each-made",
    clause: "values-cross-unchanged",
    script: lines("lookup(1)", "lookup(1)"),
    expect: { outcome: completed, calls: ["function.call lookup (1)", "function.call lookup (1)"] },
  },
  ...failing,
  {
    ...hosting,
    name: "retryable-error-is-not-retried",
    clause: "callback-error-is-catchable",
    twin: grantedCase(LOOKUP),
    inject: [{ method: "function.call", reply: { status: "hostError", error: BUSY } }],
    script: "lookup()",
    expect: { outcome: runtimeError("host"), calls: ["function.call lookup"] },
  },
  {
    ...hosting,
    name: "context-survives-a-host-error",
    clause: "callback-error-is-catchable",
    before: [
      {
        script: "lookup()",
        grant: hosting.grant,
        inject: [{ method: "function.call", reply: hostError("backend_down") }],
        expect: { outcome: runtimeError("host") },
      },
    ],
    script: "print(lookup())",
    expect: { outcome: completed, stdout: "found\n" },
  },
  ...panicking,
  {
    name: "panic-fault-id",
    clause: "callback-panic-is-terminal",
    twin: "panic/top",
    incomparable: true,
    play: faultIds,
  },
  ...Object.entries({
    "panic-poisons": { script: "lookup()", inject: panicIn("function.call") },
    "adapter-panic-poisons": { script: "print(1)", inject: panicIn("stdout.write") },
  }).map(
    ([name, run]): Entry => ({
      name,
      clause: "panic-poisons-its-context",
      twin: "panic/top",
      play: (session) => poison(session, { ...run, grant: hosting.grant }),
    }),
  ),
]);
