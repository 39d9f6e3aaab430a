/** What every call to the host pays, whichever capability it uses. */

import { hostError } from "../../../fakes/host.ts";
import { WITH_FETCH } from "../../../harness/catalog/host.ts";
import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Boundary, boundaries, exactly } from "../../../harness/models/boundary.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed } from "../../../harness/rows/outcomes.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const LONG = MULTI_BYTE.repeat(20);
const payload = { least: byteLength(LONG) };

function fetching(count: number): Boundary {
  return {
    ...WITH_FETCH,
    script: block(`for i in range(0, ${count})`, "fetch()"),
    resource: "HostCalls",
    amount: exactly(count),
    short: { calls: Array<string>(count - 1).fill("function.call") },
    zero: { calls: [] },
  };
}

export default [
  ...boundaries("TM-AT-05", [
    { name: "HostCalls", clause: "host-calls-boundary", ...fetching(3) },
    ...OPERATIONS.map(({ name, call, grant, register, outcome }) => ({
      name: `HostCalls-${name}`,
      clause: "host-calls-boundary",
      register,
      script: call,
      grant,
      resource: "HostCalls" as const,
      // A builtin that makes two adapter calls may count both.
      amount: { least: 1 },
      within: { outcome },
      zero: { calls: [] },
    })),
    {
      name: "any-HostCalls",
      clause: "host-calls-boundary",
      runs: 4,
      generate: (fc) => fc.integer({ min: 1, max: 20 }).map(fetching),
    },
  ]),
  ...cases("TM-AT-05", [
    ...OPERATIONS.map(
      ({ name, call, register }): Row => ({
        name: `denied-${name}-counts`,
        clause: "denied-call-is-counted",
        register,
        script: block("for i in [1, 2, 3]", attempt(call, "")),
        grant: {},
        limits: { HostCalls: 2 },
        expect: { outcome: budgetExceeded("HostCalls"), usage: { HostCalls: 2, HostResponseBytes: 0 } },
      }),
    ),
    {
      name: "failed-call-stays-spent",
      clause: "sent-request-is-not-refunded",
      script: attempt(`print("${LONG}")`, ""),
      grant: { stdout: true },
      inject: [{ method: "stdout.write", reply: hostError("down") }],
      expect: { outcome: completed, usage: { OutputCalls: 1, HostCalls: { least: 1 }, HostRequestBytes: payload } },
    },
    {
      name: "failed-read-refunds-its-response",
      clause: "unused-reservation-is-refunded",
      script: lines(attempt("input()", ""), "input()"),
      grant: { stdin: "abc\n" },
      inject: [{ method: "stdin.readLine", nth: 1, reply: hostError("down") }],
      limits: { InputBytes: 4 },
      expect: { outcome: completed, usage: { InputCalls: 2, InputBytes: { least: 3, most: 4 } } },
    },
    {
      name: "pure-script-needs-no-host-budget",
      clause: "host-calls-boundary",
      script: "len(args())",
      limits: { HostCalls: 0, HostCallBytes: 0, InputCalls: 0, OutputCalls: 0 },
      expect: { outcome: completed, usage: {} },
    },
  ]),
];
