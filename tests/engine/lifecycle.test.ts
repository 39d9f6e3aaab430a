import { describe, expect, test } from "vitest";
import { CancellationToken, HostFunctionRegistry, Ticket } from "../../impl/engine.ts";
import { BACKENDS, lines, session } from "./harness.ts";

const FREE = { baseFuel: 0n, perArgumentFuel: 0n, perValueUnitFuel: 0n, maxResultBytes: null };
const grant = (builder) => builder.grantHostFunction(1n);

function withFunction(call, cost = FREE) {
  const arity = { kind: "Range", min: 0, max: 1 };
  const descriptor = { id: 1n, name: "fetch", arity, cost, argumentAudit: [], resultAudit: "Omit", mayBlock: true };
  return { hostFunctions: HostFunctionRegistry.builder().register({ descriptor, cooperative: true, call }).build() };
}

function acknowledge(events) {
  return { executionId: events[0].executionId, throughSequence: events.at(-1).sequence };
}

function finish(execution, maxFuel, betweenPolls = () => {}) {
  for (let polls = 1; polls < 10_000; polls++) {
    const poll = execution.poll(maxFuel);
    if (poll.status === "finished") return { ...poll.result, polls };
    betweenPolls(poll);
  }
  throw new Error("the execution does not end");
}

describe.each(BACKENDS)("%s", (backend) => {
  test("a failed execution leaves cells, collections and the heap as they were", () => {
    const { run } = session(backend);
    const counter = "fn make(); let n = [0]; return fn(); n[0] = n[0] + 1; return n[0]; end; end; let next = make()";
    const before = run(lines(`${counter}; let list = [[1]]; let dict = {"a": 1}`));
    const failed = run(
      lines('next(); next = 0; let inner = pop(list); push(inner, 2); dict["b"] = 2; let list = 1; 1 / 0'),
    );
    expect(failed.usage.liveHeapBytes).toBe(before.usage.liveHeapBytes);
    expect(run("print(next(), list, dict)").text).toBe('1 [[1]] {"a": 1}\n');
    expect(run("inner").outcome.error.code).toBe("name");
    expect(run(lines("let make = 0; next = 0; list = 0; dict = 0")).usage.liveHeapBytes).toBe(4n * 32n);
  });

  test("the size of a slice changes neither the output nor the fuel", () => {
    const source = lines('fn f(x); return join(range(0, x), ""); end; print(len(map(range(0, 40), f)))');
    const [small, large] = [16n, 100_000n].map((maxFuel) => {
      const { start, stdout } = session(backend);
      const { polls, usage } = finish(start(source), maxFuel);
      return { polls, fuel: usage.committed.Fuel, stdout: stdout() };
    });
    expect(large).toMatchObject({ polls: 1, stdout: "40\n" });
    expect(small).toMatchObject({ fuel: large.fuel, stdout: "40\n" });
    expect(BigInt(small.polls) * 16n).toBeGreaterThanOrEqual(large.fuel);
  });

  test("a cost above the slice is paid in a slice of its own", () => {
    const { start } = session(
      backend,
      withFunction(() => 1n, { ...FREE, baseFuel: 500n }),
    );
    expect(finish(start("fetch()", { grant }), 16n).outcome.kind).toBe("Completed");
  });

  test("a call pends inside a callback, and is made once", () => {
    const tickets = [];
    const { start, stdout } = session(
      backend,
      withFunction(() => tickets[tickets.push(new Ticket()) - 1]),
    );
    const execution = start("print(map([1], fn(x) fetch(x) end))", { grant });
    expect([execution.poll().reason, execution.poll().reason]).toEqual(["HostCallPending", "HostCallPending"]);
    tickets[0].complete({ ok: true, value: "late" });
    expect([execution.poll().result.outcome.kind, stdout(), tickets.length]).toEqual(["Completed", '["late"]\n', 1]);
  });

  test("cancelling gives up a pending call and wakes the host", () => {
    const seen = [];
    const cancellation = new CancellationToken();
    const { start } = session(
      backend,
      withFunction(() => new Ticket(() => seen.push("given up"))),
    );
    const execution = start(lines("try; fetch(); catch e; print(1); end"), { grant, cancellation });
    execution.onWake(() => seen.push("woken"));
    execution.poll();
    cancellation.cancel();
    const { outcome, usage } = execution.poll().result;
    expect([outcome.kind, usage.reserved.HostResponseBytes, seen]).toEqual(["Cancelled", 0n, ["woken", "given up"]]);
  });

  test("a value too deep for host code is refused before the callback", () => {
    const { run } = session(
      backend,
      withFunction(() => expect.unreachable()),
    );
    const { outcome } = run(lines("let a = []; for i in range(0, 300); a = [a]; end; fetch(a)"), { grant });
    expect(outcome.error.code).toBe("overflow");
  });

  test("a sink that pends on every batch delays the run and loses nothing", () => {
    const events = [];
    let answer = () => {};
    const submit = (batch) => {
      const ticket = new Ticket();
      events.push(...batch);
      answer = () => ticket.complete({ ok: true, value: acknowledge(batch) });
      return ticket;
    };
    const { start, stdout } = session(backend, { audit: { sink: { submit } } });
    const { outcome, usage } = finish(start(lines("for i in range(0, 3); print(i); end")), 16n, () => answer());
    const fuel = events.filter(({ event }) => event.resource === "Fuel").map(({ event }) => event.committedDelta);
    expect([outcome.kind, stdout(), events.at(-1).event.name]).toEqual(["Completed", "0\n1\n2\n", "Terminal"]);
    expect(events.map(({ sequence }) => sequence)).toEqual([...events.keys()]);
    expect(fuel.reduce((sum, delta) => sum + delta)).toBe(usage.committed.Fuel);
  });

  test("nothing is committed if the sink refuses the Terminal event", () => {
    let refusing = true;
    const submit = (batch) => {
      if (refusing && batch.at(-1).event.name === "Terminal") throw new Error("the log is full");
      return acknowledge(batch);
    };
    const { run } = session(backend, { audit: { sink: { submit } } });
    expect(run("let saved = [1]")).toMatchObject({ outcome: { kind: "AuditFailure" }, usage: { liveHeapBytes: 0n } });
    refusing = false;
    expect(run("saved").outcome.error.code).toBe("name");
  });
});
