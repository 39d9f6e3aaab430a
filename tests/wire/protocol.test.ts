import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { join as shellJoin } from "shlex";
import { expect, test } from "vitest";
import { runTarget } from "../../runner/run.ts";
import { schemas } from "../../schemas/definitions.ts";
import { withMessages } from "../../schemas/messages.ts";
import { ROOT } from "../runner/helpers.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const page = read("docs/protocol.md");
const exchange = page.match(/^[→←] .*/gm);
const generated = schemas();
const validator = (name) => new Ajv2020({ strict: false, validateFormats: false }).compile(generated[name]);

test("`npm run schemas` would change nothing", () => {
  for (const [name, schema] of Object.entries(generated)) expect(JSON.parse(read(`schemas/${name}`))).toEqual(schema);
  expect(withMessages(page, generated["protocol.json"])).toBe(page);
});

test("each line of the page's example fits the schema, and a wrong line does not", () => {
  const fits = validator("protocol.json");
  expect(exchange.filter((line) => !fits(JSON.parse(line.slice(2))))).toEqual([]);
  expect(fits({ jsonrpc: "2.0", id: 1, method: "stdout.write", params: { target: "stdout", bytes: "XY" } })).toBe(
    false,
  );
});

test("the kit says just what the example shows, and its results fit their schema", async () => {
  const results = await runTarget({
    adapter: shellJoin([process.execPath, join(import.meta.dirname, "replaying-adapter.mjs")]),
    env: { ...process.env, EXCHANGE: exchange.join("\n") },
    only: ["CAP-AT-06/fixed-clock"],
  });
  expect(results.cases).toMatchObject([{ status: "pass" }]);
  expect(validator("results.json")(JSON.parse(JSON.stringify(results)))).toBe(true);
});

test("the target's schema takes a command, and refuses a misspelt key", () => {
  const fits = validator("target.json");
  expect(fits({ embedding: { command: "cargo run", cwd: "conformance" } })).toBe(true);
  expect(fits({ embedding: { comand: "cargo run" } })).toBe(false);
});

test("the reference passes over the wire, orders and fatal callbacks included", async () => {
  const { cases } = await runTarget({
    adapter: shellJoin([process.execPath, "--import", import.meta.resolve("tsx"), join(ROOT, "impl/wire/index.ts")]),
    only: ["CAP-AT-01", "TM-AT-14"],
    surface: "embedding",
    backend: "tree",
    jobs: 1,
    timeout: 120_000,
  });
  expect(cases.map(({ id }) => id)).toContain("TM-AT-14/aborting-callback");
  expect(cases.filter(({ status }) => status !== "pass" && status !== "skipped")).toEqual([]);
});
