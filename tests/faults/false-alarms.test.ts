import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { RULES } from "../../suites/language/rules.ts";
import { codeOf } from "../../suites/language/usage.ts";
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

test.each([
  ["block-scope", 'let x = 1\nif true\n  let x = 2\nend\nprint(f"{x}")', true],
  ["block-scope", "try\n  1 / 0\ncatch e\nend\nprint(e)", true],
  ["block-scope", "for i in [1]\n  push(all, fn() i end)\nend", true],
  ["block-scope", "let i = 0\nprint(i)\ntry\n  let i = 0\n  i = i + 1\ncatch e\nend", false],
  ["block-scope", 'try\n  let x = 1\ncatch e\n  print(e)\nend\ntry\n  print("x")\ncatch e\n  print(e)\nend', false],
  ["shared-variables", "let n = 0\nfn next()\n  n = n + 1\nend", true],
  ["shared-variables", "let l = [1]\nlet first = fn() l[0] end\nl[0] = 2", true],
  ["shared-variables", 'fn len(a)\n  a = 1\nend\nprint("#0 =", len("a"))', false],
  ["mixed-equality", "print(input() != null)", true],
  ["mixed-equality", 'print(args()[0] == "one")', false],
  ["collection-equality", "contains(lists, [1])", true],
  ["collection-equality", 'contains(to_str(e), "a")', false],
])("whether %s may explain a failure of %j: %s", (name, source, uses) => {
  expect(RULES.find((rule) => rule.name === name).usedBy({ source, code: codeOf(source), findings: [] })).toBe(uses);
});

test("before Phase 5 the order of checks is tried at no exact call depth", async () => {
  const edits = [["runtime/user-functions.ts", "MAX_CALL_DEPTH = 128", "MAX_CALL_DEPTH = 127"]];
  const only = ["CAP-AT-19/two-faults/too-deep", "CAP-AT-19/two-faults/user-functions"];
  const engine = await workshop.newEngine();
  const { cases } = await engine.withPatch({ name: "127-calls", edits }, (run) =>
    run({ only, backend: "tree", jobs: 1 }),
  );
  expect(cases).toMatchObject([
    { status: "fail", phase: 5 },
    { status: "pass", phase: 2 },
  ]);
});

test("docs/language.md states each rule", () => {
  const page = readFileSync("docs/language.md", "utf8");
  for (const { name, text } of RULES) expect(page).toContain(`| \`LANGUAGE/${name}\` | ${text.slice(0, -1)} |`);
});

test("what SecureResolutionUnsupported turns away is skipped, and still fails --require", async () => {
  const edits = [["os/descriptors.ts", 'process.platform === "linux" &&', "false &&"]];
  const only = ["CAP-AT-02/read_file/granted", "CAP-AT-24/grants/stdin"];
  const engine = await workshop.newEngine();
  const { cases } = await engine.withPatch({ name: "no-secure-resolution", edits }, (run) =>
    run({ only, require: [only[0]], backend: "tree", jobs: 1 }),
  );
  const skipped = { status: "skipped", reason: expect.stringContaining("SecureResolutionUnsupported") };
  expect(cases).toMatchObject([
    { id: only[0], surface: "cli", ...skipped, problem: "required but skipped" },
    { id: only[0], surface: "embedding", status: "pass" },
    { id: only[1], ...skipped },
  ]);
});

test("a VM without the opt-in and the warning passes only where the target declares it stable", async () => {
  const edits = [
    ["engine.ts", 'backend === "vm" && !options.allowExperimental', "false"],
    ["cli/command.ts", 'if (backend === "vm") report(', "if (false) report("],
  ];
  const declared = ["index.ts", "  cli: {", "  stableVm: true,\n  cli: {"];
  const only = ["TM-AT-17/vm-without-the-opt-in", "TM-AT-17/vm-warns"];
  const engine = await workshop.newEngine();
  const statuses = async (all) =>
    (await engine.withPatch({ name: "stable-vm", edits: all }, (run) => run({ only, jobs: 1 }))).cases.map(
      ({ status }) => status,
    );
  expect(await statuses(edits)).toEqual(["fail", "pass", "fail"]);
  expect(await statuses([...edits, declared])).toEqual(["pass", "pass", "pass"]);
});

test("a worker that has had a broken engine does not hold it against the next", async () => {
  const broken = (await loadFaults()).find(({ name }) => name === "args-fall-back-on-argv");
  const engine = await workshop.newEngine();
  const statusWith = async (patch) => {
    const options = { only: ["CAP-AT-05/args/none"], surface: "embedding", backend: "tree" };
    const { cases } = await engine.withPatch(patch, (_, runWarm) => runWarm(options));
    return cases.find(({ id }) => id === options.only[0]).status;
  };
  try {
    expect([await statusWith(broken), await statusWith({ name: "none", edits: [] })]).toEqual(["fail", "pass"]);
  } finally {
    await engine.close();
  }
});
