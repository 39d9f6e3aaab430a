import { beforeAll, describe, expect, test } from "vitest";
import type { AuditEnvelope } from "../../adapter/audit.ts";
import { eventsIn, FakeAuditSink } from "../../fakes/audit.ts";
import type { Call } from "../../fakes/host.ts";
import { Session } from "../../harness/drivers/embedding/session.ts";
import { audit } from "../../harness/models/audit/audited.ts";
import { streamFindings } from "../../harness/models/audit/checker/index.ts";
import type { Stream } from "../../harness/models/audit/checker/stream.ts";
import reference from "../../impl/adapter/index.ts";
import { contextFor } from "./context.ts";

let sound: Stream;

beforeAll(async () => {
  sound = await audit(await Session.open(await contextFor(reference)), {
    script: 'print(1 + 2)\ntry\n  now()\ncatch e\n  print("denied")\nend',
    grant: { stdout: true },
    polled: "linked",
    maxFuel: 16,
  });
});

type Step = AuditEnvelope | Call;

/** The events and effects in the order in which they happened. */
function stepsOf({ calls }: Stream): Step[] {
  return structuredClone(
    calls.flatMap((call): Step[] => (call.method === "audit.submit" ? call.params.events : [call])),
  );
}

/** A stream that delivers `steps`, with a new batch after each event for which `endsBatch` holds. */
function delivering(steps: Step[], endsBatch = (_: AuditEnvelope) => true): Stream {
  const calls: Call[] = [];
  let events: AuditEnvelope[] = [];
  for (const step of steps) {
    if ("method" in step) calls.push(step);
    else events.push(step);
    if ("method" in step || !(endsBatch(step) || step === steps.at(-1))) continue;
    const params = { target: "audit", events };
    calls.push({ method: "audit.submit", params, reply: new FakeAuditSink()["audit.submit"](params) });
    events = [];
  }
  return { ...sound, calls, events: eventsIn(calls, sound.events[0].executionId) };
}

function renumbered(steps: Step[]): Step[] {
  let sequence = 0;
  return steps.map((step) => ("method" in step ? step : { ...step, sequence: sequence++ }));
}

const checksOf = (stream: Stream) => streamFindings(stream).map(({ check }) => check.replace("audit: ", ""));
const named =
  (...names: string[]) =>
  (step: Step) =>
    "event" in step && names.includes(step.event.name);
const isHeap = (step: Step) => "event" in step && step.event.resource === "HeapBytes";

describe("a sound stream passes", () => {
  test("one event at a time", () => expect(checksOf(delivering(stepsOf(sound)))).toEqual([]));

  test("in the largest batches that the acknowledgements allow", () => {
    const stream = delivering(stepsOf(sound), named("ExecutionStarted", "CapabilityDecision", "HostCallFinished"));
    expect(checksOf(stream)).toEqual([]);
  });

  test("with every event delivered twice", () => {
    const twice = stepsOf(sound).flatMap((step) => ("event" in step ? [step, structuredClone(step)] : [step]));
    expect(checksOf(delivering(twice))).toEqual([]);
  });
});

describe("no event can go unnoticed", () => {
  // Heap charges are only reconciled at the end, because backends count them differently.
  const positions = (steps: Step[]) => steps.flatMap((step, index) => ("event" in step && !isHeap(step) ? index : []));
  const spoilings = {
    dropped: (steps: Step[], index: number) => steps.toSpliced(index, 1),
    doubled: (steps: Step[], index: number) => steps.toSpliced(index, 0, steps[index]),
  };

  test.each(Object.entries(spoilings))("%s, even if the numbers are made good", (_, spoil) => {
    const steps = stepsOf(sound);
    expect(positions(steps).length).toBeGreaterThan(30);
    const unnoticed = positions(steps).filter(
      (index) => checksOf(delivering(renumbered(spoil(steps, index)))).length === 0,
    );
    expect(unnoticed.map((index) => steps[index].event)).toEqual([]);
  });

  test("a gap is named as one", () => {
    const steps = stepsOf(sound);
    expect(checksOf(delivering(steps.toSpliced(steps.findIndex(isHeap), 1)))).toEqual(["sequence"]);
  });
});

test("an effect before its Allow is acknowledged", () => {
  const stream = delivering(stepsOf(sound), named("ExecutionStarted", "HostCallFinished"));
  expect(checksOf(stream)).toEqual(["acknowledgement before effect"]);
});

test("a statement before the result is acknowledged", () => {
  const stream = delivering(stepsOf(sound), named("ExecutionStarted", "CapabilityDecision"));
  expect(checksOf(stream)).toEqual(["acknowledgement before result"]);
});

test.each([
  ["ExecutionStarted", { mode: "Replay" }, "first event"],
  ["CapabilityDecision", { callId: 7 }, "events of a host call"],
  ["HostCallFinished", { outcome: "Denied" }, "outcome of a host call"],
  ["HostCallFinished", { outcome: "Detached" }, "outcome of a host call"],
  ["HostCallStarted", { request: [{ class: "Secret", form: "HmacSha256", originalBytes: "1" }] }, "redacted fields"],
  [
    "HostCallStarted",
    { request: [{ class: "Body", form: "Omitted", value: "3", originalBytes: "1" }] },
    "redacted fields",
  ],
  ["Resumed", { reason: "HostPaused" }, "yield and resume"],
  ["Terminal", { outcome: "Cancelled" }, "fields of Terminal"],
  ["Terminal", { importGraphHash: null }, "fields of Terminal"],
])("%s with %j breaks the rule for %s", (name, change, rule) => {
  const steps = stepsOf(sound);
  Object.assign(steps.find(named(name)).event, change);
  expect(checksOf(delivering(steps))).toEqual([rule]);
});
