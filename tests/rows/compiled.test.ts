/** Schemas are compiled for long tables and long runs, and must then accept and refuse just what they did before. */
import { describe, expect, test } from "vitest";
import { STEPS } from "../../adapter/steps.ts";
import { parseFromAdapter } from "../../harness/drivers/embedding/replies.ts";
import { casesFromTable } from "../../runner/input/tables.ts";

test("a reply is checked alike the first time and the thousandth", () => {
  const parse = (reply) => parseFromAdapter(STEPS.compile.result, reply, "the reply to", "compile");
  const good = { status: "ok", sourceHash: "0".repeat(64) };
  for (let use = 0; use < 500; use++) {
    expect(parse({ ...good, extra: 1 })).toEqual(good);
    expect(() => parse({ ...good, sourceHash: "0" })).toThrow("the reply to `compile` breaks the schema at sourceHash");
  }
});

describe.each([1, 600])("after %i good rows", (length) => {
  const row = { clause: "default-set-is-empty", script: "1", expect: { outcome: { kind: "Completed" } } };
  const load = (last) => {
    const rows = [...Array.from({ length }, (_, index) => ({ ...row, name: `row-${index}` })), last];
    return casesFromTable({ requirement: "CAP-AT-01", rows }, "t.json");
  };

  test.each([
    [{ ...row, name: "last", grnat: {} }, 'Unrecognized key: "grnat"'],
    [{ ...row, name: "last", grant: { stdout: 1 } }, ".grant.stdout: "],
    [{ ...row, name: "last", register: [{ name: "f", returns: { type: "word" } }] }, ".register[0].returns"],
    [{ ...row, name: "last", expect: { outcome: { kind: "completed" } } }, ".expect.outcome.kind: Invalid option"],
    [
      { ...row, name: "last", expect: { ...row.expect, stdout: 1 } },
      ".stdout: Invalid input: expected string or array",
    ],
    [
      { ...row, name: "last", expect: { ...row.expect, never: ["clock.new"] } },
      ".never[0]: Begin with one of clock.now",
    ],
    [row, ".name: "],
    [null, "expected object"],
  ])("a mistake is named (%#)", async (last, message) => {
    const error = await load(last).catch((thrown) => thrown);
    expect(error.message).toContain(`t.json: rows[${length}]`);
    expect(error.message).toContain(message);
  });

  test.each([{ grant: { stdout: true } }, { register: [{ name: "f", returns: { type: "list", items: [] } }] }])(
    "a field that only the last row has is kept (%#)",
    async (more) => {
      const last = { ...row, name: "last", ...more };
      expect((await load(last)).at(-1).table().rows).toEqual([last]);
    },
  );
});
