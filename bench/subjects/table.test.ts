/** The same table and adapter under plain vitest. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import adapter from "./idle-adapter.ts";

const { rows } = JSON.parse(readFileSync(process.env.BENCH_TABLE as string, "utf8"));

test.each<{ expect: { outcome: object } }>(rows)("$name", (row) => {
  for (const step of [adapter.buildEngine, adapter.createContext, adapter.compile, adapter.link]) step();
  expect(adapter.run().outcome).toEqual(row.expect.outcome);
});
