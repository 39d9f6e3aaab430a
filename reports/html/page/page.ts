import type { Page, PageRun } from "../data.ts";

export const page: Page = JSON.parse(document.getElementById("page")?.textContent ?? "");

/** The run that the causes and cases are of. */
export const run = page.runs.at(-1) as PageRun;

export const isComparison: boolean = page.runs.length > 1;
