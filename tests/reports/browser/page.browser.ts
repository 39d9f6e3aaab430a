import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { writeReports } from "../../../reports/index.ts";
import type { CaseResult, Results } from "../../../reports/results.ts";
import { assess } from "../../../runner/gate/assess.ts";
import { AWKWARD_TEXTS, aCase, aFailure, largeRun, MIXED, resultsFullOf, resultsOf } from "../samples.ts";
import { scratch } from "../scratch.ts";
import { launchChromium } from "./chromium.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens the page from disk. The test fails if it logs an error or asks for anything but itself. */
async function open(results: Results, others: Results[] = [], options: BrowserContextOptions = {}) {
  const folder = scratch();
  await writeReports(folder, results, others);
  const url = pathToFileURL(join(folder, "index.html")).href;
  const page = await browser.newPage({ offline: true, ...options });
  const trouble: string[] = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
const listed = (page: Page) => texts(page, "#cases summary .name");
const small = largeRun(700, (index) => index === 5 || index === 356);

const matches = (page: Page) => page.getByRole("status").textContent();
/** A link or Back changes the address first, and the page a moment later. */
const expectListed = (page: Page, names: string[]) =>
  expect.poll(async () => (await listed(page)).map((label) => /\/(\S+)/.exec(label)?.[1])).toEqual(names);

/** As the runner would put them together, with the real requirements, threats and clauses. */
function assessed(cases: CaseResult[]): Results {
  const selection = { only: [], require: [], surfaces: [], backends: [], tables: [] };
  const scope = { selection, offers: {}, whole: true, citations: {}, planned: {}, unmet: [] };
  const { seed, target, platform, complete, durationMs } = MIXED;
  return assess(cases, { seed, target, platform, complete, durationMs, scope, baselineProblems: [] });
}

const links = { requirements: ["CAP-AT-11", "TM-AT-03"], clauses: ["links-never-lead-out"] };
const REAL = assessed([
  aFailure("escapes", { ...links, findings: [{ check: "outside the root", expected: "no change", actual: "out/f" }] }),
  aCase("stays", { ...links, backend: "vm" }),
  aCase("waits", { requirements: ["CAP-AT-13"], status: "blocked", reason: "its twin CAP-AT-11/escapes did not pass" }),
  aFailure("differs", { requirements: ["TM-AT-17"], backend: "both", evidence: { script: "# as CAP-AT-13/waits" } }),
  // It fails a requirement that its case does not cite.
  aFailure("strays", {
    findings: [{ check: "backend", expected: "vm", actual: "tree", clause: "run-reports-its-backend" }],
  }),
]);

test("shows requirements by phase and backend, and the threats", async () => {
  const page = await open(small);
  const phases = ["From phase 2", "From phase 3", "From phase 4", "Per-client ACL"];
  expect(await texts(page, "#requirements .phase")).toEqual(phases);
  expect(await page.locator("#requirements tbody tr").count()).toBe(70);
  expect(await texts(page, "#requirements tr:has-text('CAP-AT-07') .chip")).toEqual(["✗ fail", "✓ pass", "✗ fail"]);
  expect(await page.locator("#threats tbody tr").count()).toBe(24);
  expect(await texts(page, "#threats tr:has(.fail) th")).toEqual(["TM-06", "TM-07"]);
});

test("leads with the worst, and tells a blocked requirement from a breach", async () => {
  const page = await open(REAL);
  expect(await texts(page, ".worst")).toEqual(["A script wrote outside its root."]);
  expect(await texts(page, "#causes h3")).toEqual([
    "Escapes and leaks: 1",
    "Wrong results: 1",
    "Matters of interface: 1",
  ]);
  expect(await texts(page, "#requirements tr:has-text('CAP-AT-13') .chip")).toEqual(["⊘ blocked"]);
  await page.locator(".worst a").click();
  await expectListed(page, ["escapes", "waits"]);
});

test("each requirement and threat has an address, and the counts of results.json", async () => {
  const page = await open(REAL);
  const start = page.url();
  const subjects = [
    ...REAL.requirements
      .filter(({ status }) => status !== "unverified")
      .map((each) => ({ ...each, key: "requirement" })),
    ...REAL.threats.filter(({ status }) => status !== "unverified").map((each) => ({ ...each, key: "threat" })),
  ];
  expect(subjects.map(({ id }) => id)).toEqual(expect.arrayContaining(["CAP-AT-13", "TM-AT-17", "TM-003"]));
  for (const { key, id, counts } of subjects) {
    await page.goto(`${start}#${key}=${id}`);
    await page.locator("#focus h2", { hasText: id }).waitFor();
    const given = Object.entries(counts).filter(([, amount]) => amount > 0);
    expect(await texts(page, "#focus a.chip")).toEqual(given.map(([status, amount]) => `${amount} ${status}`));
    expect(await matches(page)).toBe(`${given.reduce((sum, [, amount]) => sum + amount, 0)} of 5 cases`);
  }
});

test("a threat shows its failures, and the clauses that no check sees", async () => {
  const page = await open(REAL);
  await page.locator("#threats").getByRole("link", { name: "TM-003" }).click();
  await expectListed(page, ["escapes", "stays"]);
  expect(await texts(page, "#causes .title")).toEqual(["1. A script wrote outside its root"]);
  expect(await page.locator("#focus ul").textContent()).toContain("windows-handles-keep-the-contract");
  expect(await page.locator("#focus li a").first().getAttribute("href")).toMatch(/^https:.*#8/);
});

test("a filter, a requirement and a case survive reload, Back and Forward", async () => {
  const page = await open(REAL);
  await page.getByLabel("Status").selectOption("fail");
  await page.getByRole("searchbox").pressSequentially("escapes");
  await page.reload();
  await expectListed(page, ["escapes"]);
  expect(await page.getByRole("searchbox").inputValue()).toBe("escapes");
  await page.getByRole("link", { name: "Link to this case" }).click();
  await page.reload();
  expect(decodeURIComponent(page.url())).toContain("#case=CAP-AT-11/escapes");
  expect(await page.locator("#cases .actual pre").textContent()).toBe("out/f");
  await page.locator("#cases").getByRole("link", { name: "TM-AT-03" }).click();
  await expectListed(page, ["escapes", "stays"]);

  for (let steps = 0; steps < 3; steps++) await page.goBack();
  await expectListed(page, ["strays", "escapes", "differs"]);
  const controls = () =>
    Promise.all([page.getByLabel("Status").inputValue(), page.getByRole("searchbox").inputValue()]);
  expect(await controls()).toEqual(["fail", ""]);
  await page.goto("about:blank");
  await page.goBack();
  await expectListed(page, ["strays", "escapes", "differs"]);
  await page.goBack();
  await expect.poll(controls).toEqual(["", ""]);
  expect(await matches(page)).toBe("5 of 5 cases");
  await page.goForward();
  await expect.poll(controls).toEqual(["fail", ""]);
});

test("an address that names nothing says so", async () => {
  const page = await open(REAL);
  await page.goto(`${page.url()}#threat=<b>x&cause=99&status=%E0%A4`);
  await expect.poll(() => texts(page, "#focus")).toEqual(["This report has no <b>x."]);
  expect(await matches(page)).toBe("0 of 5 cases");
});

test("a difference between the backends counts against the VM", async () => {
  const page = await open(REAL);
  await page.getByLabel("Backend").selectOption("vm");
  await expectListed(page, ["differs", "stays"]);
});

test("against a baseline, each kind of case has a mark and a filter", async () => {
  const news = Array.from({ length: 7 }, (_, index) => aFailure(`new-${index}`, { problem: "new failure" }));
  const others = [
    aFailure("changed", { problem: "fails differently" }),
    aCase("fixed", { problem: "now passes" }),
    aFailure("known", { status: "known" }),
  ];
  const page = await open(resultsOf([...news, ...others, aCase("fine")]));
  expect(await texts(page, ".counts:has-text('Baseline') a")).toEqual(["7 new", "1 changed", "1 fixed", "1 known"]);
  expect(await texts(page, "#cases .mark")).toEqual([...Array(7).fill("new"), "changed", "fixed"]);
  for (const mark of ["changed", "fixed", "known"]) {
    await page.getByLabel("Baseline").selectOption(mark);
    await expectListed(page, [mark]);
  }
  await page.getByRole("link", { name: "7 new" }).click();
  await expect.poll(() => matches(page)).toBe("7 of 11 cases");
});

test("a cause opens on its evidence, whose command can be copied", async () => {
  const page = await open(MIXED, [], { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator("#causes summary").first().click();
  await page.locator("#causes pre").first().waitFor();
  const rerun = "capconf --engine ./engine --only CAP-AT-06/fails";
  expect(await texts(page, "#causes pre")).toEqual([
    "now-uses-the-clock (CAP 6.1): The engine keeps to now-uses-the-clock.",
    ...["print(now()) # fails", "clock, stdout", "stdout", "1700000000", "42", "clock.now\nstdout.write(3)", rerun],
  ]);
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(rerun);
});

test("filters and searches", async () => {
  const page = await open(small);
  await page.getByLabel("Status").selectOption("fail");
  expect(await listed(page)).toHaveLength(2);
  await page.getByLabel("Backend").selectOption("vm");
  expect(await listed(page)).toEqual(["CAP-AT-07/row-356 [embedding, vm]"]);
  expect(await texts(page, "#requirements tbody th")).toEqual(["CAP-AT-07"]);
  await page.getByLabel("Backend").selectOption("");
  await page.getByLabel("Status").selectOption("");
  await page.getByRole("searchbox").fill("PRINT(now clause-5");
  expect(await listed(page)).toEqual(["CAP-AT-06/row-5 [embedding, tree]"]);
  await page.getByRole("searchbox").fill("no such thing");
  expect(await page.getByRole("status").textContent()).toBe("0 of 700 cases");
});

test("works by keyboard alone", async () => {
  const page = await open(small);
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 200; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.locator(`${selector}:focus`).count()) > 0) return;
    }
    throw new Error(`Tab never reached ${selector}`);
  };
  await tabTo("#requirements a");
  await page.keyboard.press("Enter");
  await expect.poll(() => matches(page)).toBe("10 of 700 cases");
  await tabTo(".subject");
  await page.keyboard.press("Enter");
  await expect.poll(() => matches(page)).toBe("700 of 700 cases");
  await page.keyboard.press("/");
  await page.keyboard.type("06/row-5");
  await tabTo("#cases summary");
  await page.keyboard.press("Enter");
  expect(await page.locator("#cases .actual pre").textContent()).toBe("42");
});

test("a comparison labels before and after, and its differences include changed and gone cases", async () => {
  const before = resultsOf([aCase("same"), aFailure("mended"), aFailure("odd", { signature: "x" }), aCase("gone")]);
  const findings = [{ check: "stdout", expected: "1700000000", actual: "43" }];
  const after = resultsOf([
    aCase("same"),
    aCase("mended"),
    aFailure("odd", { signature: "y", findings }),
    aCase("new"),
  ]);
  const page = await open({ ...after, target: { ...after.target, name: "newer" } }, [before]);
  expect(await texts(page, ".run h2")).toEqual(["Before: sample-engine", "After: newer"]);
  expect(await texts(page, "#threats thead .status")).toEqual(["Before", "After"]);
  await page.getByLabel("Change").selectOption("Only differences");
  await expectListed(page, ["odd", "gone", "mended", "new"]);
  expect(await texts(page, "#cases .mark")).toEqual([
    "failing differently",
    "no longer checked",
    "now passing",
    "added",
  ]);
  expect(await texts(page, "#cases details:has-text('mended') .chip")).toEqual(["fail", "pass"]);
  expect(await matches(page)).toBe("3 of 4 cases, and 1 gone");
  await page.getByLabel("Change").selectOption("changed");
  expect(await texts(page, "#cases h4, #cases .actual pre")).toEqual(["Before", "42", "After", "43"]);
});

test("builds only a page of 50,000 cases, and still finds the last", async () => {
  const page = await open(largeRun(50_000, (index) => index % 5 === 0));
  expect(await page.locator("*").count()).toBeLessThan(3000);
  await page.locator("#cases .more").click();
  expect(await listed(page)).toHaveLength(100);
  await page.getByRole("searchbox").fill("row-49999");
  expect(await listed(page)).toEqual(["CAP-AT-20/row-49999 [embedding, tree]"]);
});

test.each([
  ["light", "rgb(246, 247, 249)"],
  ["dark", "rgb(14, 17, 22)"],
] as const)("follows the %s scheme, and fits a phone", async (colorScheme, background) => {
  const page = await open(small, [small], { colorScheme, viewport: { width: 360, height: 800 } });
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(background);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  const edges = await page
    .locator("td .chip")
    .evaluateAll((chips) => chips.map((chip) => chip.getBoundingClientRect().right));
  expect([edges.length > 400, Math.max(...edges) < 360]).toEqual([true, true]);
});

test.each(Object.entries(AWKWARD_TEXTS))("%s in every field stays text", async (name, text) => {
  const results = resultsFullOf(name === "megabytes" ? text.slice(0, 100_000) : text);
  const page = await open(results, [results]);
  while ((await page.locator("details:not([open])").count()) > 0) {
    await page.locator("details:not([open]) > summary").first().press("Enter");
  }
  expect(await page.locator("img, body script").count()).toBe(2);
  expect(await page.title()).toMatch(/^capconf: /);
  expect(await page.locator("main").textContent()).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}\p{Cs}]/u);
  if (name === "markup") expect(new Set(await texts(page, "#causes .script pre"))).toEqual(new Set([text]));
});
