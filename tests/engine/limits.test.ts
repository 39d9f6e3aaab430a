import { describe, expect, test } from "vitest";
import { BACKENDS, lines, run, session } from "./harness.ts";

const ROOMY = { limits: { Fuel: 10n ** 9n, HeapBytes: 10n ** 10n, SingleStringBytes: 10n ** 9n } };

describe.each(BACKENDS)("%s", (backend) => {
  const codeOf = (source) => session(backend).engine.compile("test", source).diagnostics?.[0].code;

  test("the longest path of nodes may be 256", () => {
    expect(run(backend, `${"-".repeat(254)}1`).outcome.kind).toBe("Completed");
    expect(codeOf(`${"-".repeat(255)}1`)).toBe("AstDepth");
  });

  test.each([
    ["parentheses", "(".repeat(50_000)],
    ["lists", "[".repeat(50_000)],
    ["operators", `1${" + 1".repeat(50_000)}`],
    ["calls", `f${"()".repeat(50_000)}`],
    ["blocks", "if 1\n".repeat(50_000)],
    ["lambdas", `let f = ${"fn() ".repeat(50_000)}`],
    ["f-strings", `${'f"{'.repeat(20_000)}1${'}"'.repeat(20_000)}`],
  ])("endless %s are a diagnostic", (_name, source) => {
    expect(codeOf(source)).toBe("AstDepth");
  });

  test("128 calls fit, each at the bottom of a deep expression, and one more is an overflow", () => {
    const deep = lines(`fn f(n); if n == 1; return 1; end; return ${"-".repeat(250)}f(n - 1); end`);
    expect(run(backend, `${deep}\nprint(f(128))`).text).toBe("1\n");
    const { error } = run(backend, `${deep}\nf(129)`).outcome;
    expect([error.code, error.trace.length]).toEqual(["overflow", 128]);
  });

  test("deep values are compared, printed and dropped", () => {
    const source = "let a = []; for i in range(0, 20000); a = [a]; end; print(a == a, len(to_str(a))); a = 0";
    expect(run(backend, lines(source), ROOMY).text).toBe("true 40002\n");
  });

  test("a long chain of closures is dropped", () => {
    const source = "let f = 0; for i in range(0, 20000); let g = f; f = fn() g end; end; f = 0";
    const { outcome, usage } = run(backend, lines(source), ROOMY);
    expect([outcome.kind, usage.liveHeapBytes]).toEqual(["Completed", 32n]);
  });

  test("a value that shares its parts costs fuel for each time that they are printed", () => {
    const source = "let a = [1]; for i in range(0, 60); a = [a, a]; end; print(a)";
    expect(run(backend, lines(source), { limits: { Fuel: 20_000n } }).outcome.failure.resource).toBe("Fuel");
  });

  test("pushing in a loop does not copy the list", () => {
    const fuelFor = (count) =>
      run(backend, lines(`let a = []; while len(a) < ${count}; push(a, len(a)); end`)).usage.committed.Fuel;
    expect(fuelFor(3000) - fuelFor(2000)).toBe(fuelFor(2000) - fuelFor(1000));
  });

  test("the live heap is what the globals hold, however the script got there", () => {
    const source = `let kept = ["ab", [1]]; let alias = kept; fn f(x); for c in "xy"; try; push(x, {c: [x]}); pop(x); x[0] = [f]; \
return map(x, fn(y) [y, 1 / len(c)] end); catch e; end; end; end; f(kept); try; f([kept, [0][1]]); catch e; end; let f = 0`;
    const cells = 3 * 32;
    expect(run(backend, lines(source)).usage.liveHeapBytes).toBe(BigInt(cells + (24 + 64) + (24 + 2) + (24 + 32)));
  });

  test.each(["Fuel", "HeapBytes", "SingleStringBytes", "StringAllocations", "StringBytes", "CollectionElements"])(
    "exactly the %s that a script uses is enough",
    (resource) => {
      const source = lines('fn f(s); return split(s + ",b", ","); end; let d = {}; for i in f("a"); d[i] = [i]; end');
      const { committed, peaks, peakHeapBytes } = run(backend, source).usage;
      const used = committed[resource] ?? peaks[resource] ?? peakHeapBytes;
      expect(run(backend, source, { limits: { [resource]: used } }).outcome.kind).toBe("Completed");
      expect(run(backend, source, { limits: { [resource]: used - 1n } }).outcome.failure.resource).toBe(resource);
    },
  );
});
