import type { Results } from "./results.ts";
import { inertJson } from "./text.ts";

/** The results, whole, with one case to a line so that grep and diff work on the file. */
export function renderJson(results: Results): string {
  const members = Object.entries(results).map(([key, value]) => {
    const isList = Array.isArray(value) && value.length > 0;
    return `  "${key}": ${isList ? `[\n    ${value.map(inertJson).join(",\n    ")}\n  ]` : inertJson(value)}`;
  });
  return `{\n${members.join(",\n")}\n}\n`;
}
