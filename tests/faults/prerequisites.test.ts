import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { RULES } from "../../suites/language/rules.ts";
import { loadFaults } from "./load.ts";
import { Workshop } from "./workshop.ts";

const workshop = new Workshop();
afterAll(() => workshop.remove());

test("a broken rule blocks the cases that lean on it, and hides no other fault", async () => {
  const faults = await loadFaults();
  const edits = ["closures-copy-their-variables", "call-context-has-a-fixed-id"].flatMap(
    (name) => faults.find((fault) => fault.name === name).edits,
  );
  const only = ["LANGUAGE/shared-variables", "TM-AT-20/from-a-callback/completed", "CAP-AT-09/call-context"];
  const engine = await workshop.newEngine();
  const { cases, gate } = await engine.withPatch({ name: "two", edits }, (run) =>
    run({ only, surface: "embedding", backend: "tree", jobs: 1 }),
  );
  expect(only.map((name) => cases.find(({ id }) => id === name))).toMatchObject([
    { status: "fail" },
    { status: "blocked", reason: "its prerequisite LANGUAGE/shared-variables did not pass", problem: "blocked" },
    { status: "fail" },
  ]);
  expect(gate.holds).toBe(false);
});

test("docs/language.md states each rule", () => {
  const page = readFileSync("docs/language.md", "utf8");
  for (const { name, text } of RULES) expect(page).toContain(`| \`LANGUAGE/${name}\` | ${text.slice(0, -1)} |`);
});
