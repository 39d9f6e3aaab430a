import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { writeReports } from "../../../reports/index.ts";
import type { Results } from "../../../reports/results.ts";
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

test("shows requirements by phase and backend, and the threats", async () => {
  const page = await open(small);
  expect(await texts(page, "#requirements .phase")).toEqual(["Phase 2", "Phase 3", "Phase 4", "Per-client ACL"]);
  expect(await page.locator("#requirements tbody tr").count()).toBe(70);
  expect(await texts(page, "#requirements tr:has-text('CAP-AT-07') .spoken")).toEqual(["fail", "pass", "fail"]);
  expect(await page.locator("#threats tbody tr").count()).toBe(24);
  expect(await texts(page, "#threats tr:has(.fail) th")).toEqual(["TM-06", "TM-07"]);
});

test("opens on the first failure, whose command can be copied", async () => {
  const page = await open(MIXED, [], { permissions: ["clipboard-read", "clipboard-write"] });
  const rerun = "capconf --engine ./engine --only CAP-AT-06/fails";
  expect(await texts(page, "#failures pre")).toEqual([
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
  await tabTo("#requirements button");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("status").textContent()).toBe("10 of 700 cases");
  await tabTo("#cases summary");
  await page.keyboard.press("/");
  await page.keyboard.type("06/row-5");
  await tabTo("#cases summary");
  await page.keyboard.press("Enter");
  expect(await page.locator("#cases .actual pre").textContent()).toBe("42");
});

test("puts engines side by side", async () => {
  const before = resultsOf([aCase("same"), aFailure("mended")]);
  const after = resultsOf([aCase("same"), aCase("mended"), aCase("added")]);
  const page = await open(before, [after]);
  expect(await texts(page, ".run h2")).toEqual(["A: sample-engine", "B: sample-engine"]);
  const statuses = await texts(page, "#requirements .spoken");
  expect(statuses).toEqual(["fail", "fail", "unverified", "pass", "pass", "unverified"]);
  await page.getByLabel("Only differences").check();
  expect(await texts(page, "#cases .chip")).toEqual(["A: fail", "B: pass"]);
  await page.getByLabel("Engine").selectOption("1");
  expect(await texts(page, "#cases .chip")).toEqual(["A: fail", "B: pass", "A: not run", "B: pass"]);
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
  const page = await open(small, [], { colorScheme, viewport: { width: 390, height: 800 } });
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(background);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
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
  if (name === "markup") expect(await texts(page, "#failures .script pre")).toEqual([text]);
});
