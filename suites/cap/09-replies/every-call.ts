/**
 * Runs a script once to learn which host calls this engine makes for it, and then once more for each of those calls
 * with a bad reply. So it reaches flushes, later chunks, second uses and calls that no table foresaw.
 * One backend is enough: the tables hold each of them to the replies of a first call.
 */

import type { HostFailure } from "../../../adapter/host.ts";
import { type Call, hostError, type Injection } from "../../../fakes/host.ts";
import { CANCELLED, DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { LOOKUP, OPERATIONS, type Operation } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { PANIC_TEXT } from "../../../harness/catalog/stops.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import type { Play } from "../../../harness/drivers/embedding/play.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { isEffect } from "../../../harness/rows/calls.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  deadlineExceeded,
  type Entry,
  type Expectation,
  ensure,
  internalFailure,
  lines,
  type OutcomePattern,
  type Run,
  refused,
  terminalHostError,
} from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

/** Called last. What an engine does after it, such as a last flush, comes too late to change the outcome. */
const END = "finished";
const REGISTER = [LOOKUP, { name: END }];

type Place = Required<Pick<Injection, "method" | "nth">>;
type Answer = Pick<Injection, "reply" | "orders">;

function placesIn(calls: Call[]): Place[] {
  const effects = calls.filter(isEffect);
  const end = effects.findIndex(({ params }) => params.target === END);
  return effects.slice(0, end).map(({ method }, index) => ({
    method,
    nth: effects.slice(0, index + 1).filter((call) => call.method === method).length,
  }));
}

/** Tries each answer at each place, in a context of its own, until `judge` finds fault. */
async function sweep(
  session: Session,
  run: Run,
  answersAt: (index: number) => Answer[],
  judge: (seen: Observation, place: Place, answer: Answer, context: string) => unknown,
): Promise<void> {
  await session.build({ register: REGISTER });
  const whole = { ...run, script: lines(run.script, `${END}()`), grant: { ...run.grant, functions: ["lookup", END] } };
  const clean = await session.run(whole);
  session.given(clean, { outcome: completed });
  const places = placesIn(clean.calls);
  session.check("host calls", places.length > 0, "at least one", "none");
  for (const [index, place] of places.entries()) {
    for (const answer of answersAt(index)) {
      const context = await session.createContext(`context#${session.observations.length}`);
      await judge(
        await session.run({ ...whole, inject: [{ ...place, ...answer }] }, { context }),
        place,
        answer,
        context,
      );
      if (session.findings.length === 0) continue;
      session.notes["the bad reply"] = `to call ${place.nth} of ${place.method}: ${JSON.stringify(answer)}`;
      return;
    }
  }
}

/** The run ends there. What was printed before may still be flushed. */
function expectEnd(session: Session, seen: Observation, { method, nth }: Place, expectation: Expectation): void {
  if (!session.expect(seen, expectation)) return;
  const methods = seen.calls.filter(isEffect).map((call) => call.method);
  const at = methods.flatMap((each, index) => (each === method ? index : []))[nth - 1] ?? -1;
  const later = methods.slice(at + 1).filter((each) => each !== "stdout.flush");
  session.equal("calls after that reply", later, []);
}

const STOPS = new Map<Answer, OutcomePattern>([
  [{ reply: CANCELLED }, cancelled],
  [{ reply: DEADLINE_EXCEEDED }, deadlineExceeded],
  [{ reply: overLimit("HostResponseBytes", "1") }, budgetExceeded()],
]);

/** The stops take turns, since replies.ts gives all three to every first call. */
function stopping(run: Run): Play {
  const inTurn = (index: number): Answer[] => [...STOPS.keys()].filter((_, at) => at === index % STOPS.size);
  return (session) =>
    sweep(session, run, inTurn, (seen, place, answer) =>
      expectEnd(session, seen, place, { outcome: STOPS.get(answer), usage: {} }),
    );
}

/** `poisons`: it happens in an execution, and not in a link of its own. */
function panicking(run: Run, poisons: boolean): Play {
  const panic: Answer = { orders: [{ order: "panic", message: PANIC_TEXT }] };
  return (session) =>
    sweep(
      session,
      run,
      () => [panic],
      async (seen, place, _answer, context) => {
        expectEnd(session, seen, place, { outcome: internalFailure, hidden: [PANIC_TEXT] });
        if (!poisons || session.findings.length > 0) return;
        session.expect(await session.run({ script: "let x = 1" }, { context }), {
          outcome: refused("ContextPoisoned"),
        });
      },
    );
}

const FAILED = hostError("device_failed");
const UNSUPPORTED: HostFailure = { status: "secureResolutionUnsupported" };
/** One operation for each sequence of host methods: the last, so that `file_size` stands for the metadata builtins. */
const CALLING = [...new Map(OPERATIONS.map((each) => [each.methods.join(), each])).values()].filter(
  ({ methods }) => methods.length > 0,
);

/** The operation twice, since an engine may take a shorter way the second time. */
function twice({ call, grant }: Operation): Run {
  return { script: lines(tried(call), tried(call)), grant };
}

/** Of two like calls, the one that gets a failure must show it, and the other must not. */
function failingOnce({ call, grant, methods, file }: Operation): Play {
  const kinds = methods.includes("stdout.write") ? ["host", "io"] : ["host"];
  const count = "failed = failed + 1";
  const isKind = kinds.map((kind) => `e["type"] == "${kind}"`).join(" or ");
  const step = attempt(file ? block(`if ${call} == ${file.absent}`, count) : call, lines(ensure(isKind), count));
  const replies: HostFailure[] = [FAILED];
  if (file) replies.push({ status: "notFound" });
  if (!methods.includes("function.call")) replies.push(UNSUPPORTED);
  const answers = replies.map((reply) => ({ reply }));
  return (session) =>
    sweep(
      session,
      { script: lines("let failed = 0", step, step), grant },
      () => answers,
      async (seen, place, { reply }, context) => {
        // An engine may do without the answer to a look of its own, as at metadata before a read.
        if (file && !methods.includes(place.method)) return;
        // Outside files the specification gives this reply no channel, so it may end the run.
        const ends = !file && reply === UNSUPPORTED ? [internalFailure, terminalHostError()] : [];
        if (!session.expect(seen, { outcome: [completed, ...ends] }) || seen.ending.kind !== "Completed") return;
        session.expect(await session.run({ script: ensure("failed == 1") }, { context }), { outcome: completed });
      },
    );
}

/** It has a nested import, a module that is resolved twice, and a source of several chunks. */
const IMPORTS: Run = {
  script: lines('import "@lib/a.tsg"', 'import "@lib/b.tsg"'),
  grant: { modules: { "@lib/a.tsg": 'import "@lib/b.tsg"', "@lib/b.tsg": { source: "let b = 12", chunkBytes: 6 } } },
};

function failingLink(reply: HostFailure, code: string): Play {
  return (session) =>
    sweep(
      session,
      IMPORTS,
      () => [{ reply }],
      (seen, place) => expectEnd(session, seen, place, { outcome: terminalHostError(code) }),
    );
}

const importing = (name: string, clause: string, play: Play): Entry => ({
  name: `every-call/import/${name}`,
  clause,
  twin: "CAP-AT-16/granted",
  backends: "none",
  play,
});

export default cases("CAP-AT-09", [
  ...CALLING.flatMap((operation): Entry[] => {
    const entry = (name: string, clause: string, play: Play): Entry => ({
      name: `every-call/${operation.name}/${name}`,
      clause,
      twin: grantedCase(operation),
      backends: "none",
      play,
    });
    const { file, methods } = operation;
    // A second mkdir, remove or rename fails by itself.
    const isRepeatable = !file?.after || methods.includes("file.write");
    const failure = file ? "file-failure-is-not-success" : "adapter-failure-is-a-host-error";
    return [
      entry("stop", "adapter-control-is-terminal", stopping(twice(operation))),
      entry("panic", "adapter-panic-is-contained", panicking(twice(operation), true)),
      ...(isRepeatable ? [entry("failure", failure, failingOnce(operation))] : []),
    ];
  }),
  importing("stop", "adapter-control-is-terminal", stopping(IMPORTS)),
  importing("panic", "adapter-panic-is-contained", panicking(IMPORTS, false)),
  importing("failure", "link-failure-is-terminal", failingLink(FAILED, "device_failed")),
  importing("unsupported", "unsupported-resolution-at-link", failingLink(UNSUPPORTED, "secure_resolution_unsupported")),
]);
