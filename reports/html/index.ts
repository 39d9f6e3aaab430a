/** index.html: one file that needs no server and no network. */
import { createHash } from "node:crypto";
import type { Results } from "../results.ts";
import { escapeMarkup, inertJson, oneLine } from "../text.ts";
import { closingLine, verdictOf } from "../verdict.ts";
import { pageOf } from "./data.ts";
import { pageScript } from "./script.ts";
import { STYLE } from "./style.ts";

export async function renderHtml(results: Results, others: Results[]): Promise<string> {
  const script = await pageScript();
  // The script builds the page from text nodes alone. Should that ever slip, nothing else may run or be fetched.
  const policy = `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(STYLE)}; img-src data:`;
  const verdict = verdictOf(results);
  const data = inertJson(pageOf(results, others)).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>capconf: ${escapeMarkup(oneLine(results.target.name))}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
</head>
<body>
<noscript><p>${escapeMarkup(verdict.worst ?? "")} ${closingLine(verdict)} ${verdict.vmWarning ?? ""}</p>
<p>The rest of this page needs JavaScript; summary.md does not.</p></noscript>
<script type="application/json" id="page">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
