import type { Results } from "./results.ts";
import { closingLine, type Tone, type Verdict, verdictOf } from "./verdict.ts";

const FILLS: Record<Tone, string> = { pass: "#1a7f37", partial: "#9a6700", fail: "#cf222e" };
const LABEL = "capconf";
const CHARACTER_WIDTH = 6.4;
const PADDING = 7;

/** It holds only counts and fixed words, and so no text from the engine. */
export function renderBadge(results: Results): string {
  const verdict = verdictOf(results);
  const message = `${stateOf(results, verdict)}, ${verdict.requirements.pass}/${results.requirements.length}`;
  const dated = results.startedAt && `Run on ${new Date(results.startedAt).toISOString().slice(0, 10)}.`;
  const title = [`${LABEL}: ${closingLine(verdict)}`, verdict.vmWarning, dated].filter(Boolean).join(" ");
  const left = widthOf(LABEL);
  const width = left + widthOf(message);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img">
  <title>${title}</title>
  <clipPath id="round"><rect width="${width}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">
    <rect width="${left}" height="20" fill="#444d56"/>
    <rect x="${left}" width="${width - left}" height="20" fill="${FILLS[verdict.tone]}"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    ${textAt(0, LABEL)}
    ${textAt(left, message)}
  </g>
</svg>
`;
}

function stateOf({ complete, shard }: Results, { tone, requirements, claimMet }: Verdict): string {
  if (!complete) return "incomplete";
  if (shard) return `shard ${shard.index} of ${shard.count}${tone === "fail" ? " fails" : ""}`;
  if (claimMet !== undefined) return `meets phase ${claimMet}`;
  if (tone === "partial") return requirements.fail > 0 ? "known failures" : "partial";
  return tone === "pass" ? "conforming" : "gate fails";
}

function widthOf(text: string): number {
  return Math.round(text.length * CHARACTER_WIDTH) + 2 * PADDING;
}

function textAt(x: number, text: string): string {
  return `<text x="${x + PADDING}" y="14" textLength="${widthOf(text) - 2 * PADDING}">${text}</text>`;
}
