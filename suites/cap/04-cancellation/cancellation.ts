import type { Order } from "../../../adapter/orders.ts";
import { hostError } from "../../../fakes/host.ts";
import { tooMuchOf } from "../../../harness/catalog/limits.ts";
import { HOST_CALLS } from "../../../harness/catalog/operations.ts";
import { CANCEL, CHECK, CONTROLLED, during, EXPIRE } from "../../../harness/catalog/stops.ts";
import { CONTEXT, ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { stopsWithinALink } from "../../../harness/models/schedules/within-a-link.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { interrupted } from "../../../harness/rows/interrupts.ts";
import { cancelled, completed } from "../../../harness/rows/outcomes.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const PRINTING = { token: "live", script: lines("print(1)", "print(2)"), grant: { stdout: true } } as const;

/** A cancel during the first write may part a line from its end. */
const FIRST_LINE = ["1\n", "1"];

function coinciding(name: string, ...orders: Order[]): Row {
  const run = { ...CONTROLLED, script: lines("input()", "input()"), grant: { stdin: "" } };
  return {
    name,
    clause: "coinciding-stops",
    ...run,
    ...during("stdin.readLine", ...orders),
    expect: { outcome: cancelled },
  };
}

async function oneTokenManyRuns(session: Session): Promise<void> {
  await session.build();
  const first = await session.prepare(PRINTING);
  const { token = "" } = first.request;
  session.given(await session.execute(first), { outcome: completed });
  const [second, third] = [await session.prepare(PRINTING), await session.prepare(PRINTING)];
  session.host.inject({ method: "stdout.write", orders: [CANCEL] });
  for (const prepared of [second, third]) {
    const stdout = prepared === second ? FIRST_LINE : "";
    const request = { ...prepared.request, token };
    const reply = await session.step("run", { engine: ENGINE, context: CONTEXT, linked: prepared.linked, request });
    session.expect(session.observe(prepared, reply, true), { outcome: cancelled, stdout });
  }
}

async function firstCancelIsTrue(session: Session): Promise<void> {
  await session.step("createToken", { token: "token" });
  const answers = [];
  for (let count = 0; count < 3; count++) answers.push((await session.step("cancel", { token: "token" })).first);
  session.equal("what cancel returned", answers, [true, false, false]);
}

export default cases("CAP-AT-04", [
  ...interrupted({
    name: "cancel",
    order: CANCEL,
    outcome: cancelled,
    clauses: { run: "cancel-stops-the-run", adapter: "adapter-sees-the-token", link: "cancel-stops-the-link" },
  }),
  ...HOST_CALLS.filter(({ operation }) => !operation.file || operation.name === "write_file").map(
    ({ name, operation: { call, grant, register }, method }): Row => ({
      name: `cancel-in-the-last-statement/${name}`,
      clause: "cancel-is-checked-before-commit",
      token: "live",
      register,
      script: call,
      grant,
      ...during(method, CANCEL),
      expect: { outcome: cancelled },
    }),
  ),
  {
    name: "cancel-outranks-the-adapters-error",
    clause: "cancel-is-checked-before-commit",
    token: "live",
    script: attempt("input()", ""),
    grant: { stdin: "" },
    inject: [{ method: "stdin.readLine", reply: hostError("interrupted"), orders: [CANCEL] }],
    expect: { outcome: cancelled },
  },
  {
    name: "cancel-ends-a-loop",
    clause: "cancel-stops-the-run",
    ...PRINTING,
    script: lines("print(1)", block("while true")),
    ...during("stdout.write", CANCEL),
    limits: { Fuel: 5000 },
    expect: { outcome: cancelled, usage: { Fuel: { most: 500 } } },
  },
  {
    name: "adapter-with-a-live-token",
    clause: "adapter-sees-the-token",
    ...PRINTING,
    ...during("stdout.write", CHECK),
    expect: { outcome: completed, stdout: "1\n2\n" },
  },
  {
    name: "only-the-old-run-is-cancelled",
    clause: "cancel-is-for-its-own-token",
    before: [{ ...PRINTING, ...during("stdout.write", CANCEL), expect: { outcome: cancelled, stdout: FIRST_LINE } }],
    ...PRINTING,
    ...during("stdout.write", CANCEL, CHECK),
    expect: { outcome: completed, stdout: "1\n2\n" },
  },
  {
    name: "late-cancel-undoes-nothing",
    clause: "cancel-is-for-its-own-token",
    before: [{ script: "let kept = 7", token: "live", expect: { outcome: completed } }],
    script: lines("print(1)", "print(kept)"),
    grant: { stdout: true },
    ...during("stdout.write", CANCEL),
    expect: { outcome: completed, stdout: "1\n7\n" },
  },
  { name: "one-token-many-runs", clause: "cancel-is-for-its-own-token", play: oneTokenManyRuns },
  ...stopsWithinALink("cancel", "cancel-stops-the-link", CANCEL, cancelled),
  { name: "cancel-twice", clause: "cancel-is-idempotent", backends: "none", play: firstCancelIsTrue },
  coinciding("cancel-outranks-the-deadline", EXPIRE, CANCEL),
  coinciding("cancel-outranks-the-deadline-for-an-adapter", EXPIRE, CANCEL, CHECK),
  coinciding("cancel-outranks-a-budget", CANCEL, tooMuchOf(["Fuel"])),
  {
    name: "cancel-outranks-no-fuel",
    clause: "coinciding-stops",
    ...PRINTING,
    token: "cancelled-after-link",
    limits: { Fuel: 0 },
    linkLimits: {},
    expect: { outcome: cancelled, calls: [] },
  },
]);
