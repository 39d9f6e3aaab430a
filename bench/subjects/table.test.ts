/** The same table and adapter under plain vitest. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import adapter from "./idle-adapter.ts";

const { rows } = JSON.parse(readFileSync(process.env.BENCH_TABLE as string, "utf8"));

test.each<{ script: string; expect: { outcome: object } }>(rows)("$name", (row) => {
  adapter.buildEngine();
  adapter.createContext();
  adapter.compile({ source: row.script });
  adapter.link();
  expect(adapter.run().outcome).toEqual(row.expect.outcome);
});
