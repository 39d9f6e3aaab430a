/** A caught error has the line of the expression that failed, however far from it the handler is. */
import { SITES_AND_TOP } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { attempt, block, cases, completed, lines } from "../../../harness/rows/index.ts";

/** An operator, a name, a builtin and a denial. */
const FAILURES = ["2 / 0", "missing", "abs(null)", "now()"];

/** The failure stands at each site itself, and then in a function that the site calls. */
function failing(failure: string): Cell {
  const sites = Object.entries(SITES_AND_TOP).filter(([name]) => name !== "hot-loop");
  const source = block("fn far()", "let first = 1", `let second = ${failure}`, "return second").split("\n");
  const lineIn = (part: string[]): number => part.findIndex((line) => line.includes(failure)) + 1;
  const farLine = lineIn(source);
  let stdout = "";
  for (const [name, site] of sites) {
    for (const call of [failure, "far()"]) {
      const part = attempt(site(call), `print("${name}", e["line"])`).split("\n");
      stdout += `${name} ${call === failure ? source.length + lineIn(part) : farLine}\n`;
      source.push(...part);
    }
  }
  return [failure, { script: lines(...source), grant: { stdout: true }, expect: { outcome: completed, stdout } }];
}

export default cases("TM-AT-17", [
  everyCell({ name: "answers/caught-lines", clause: "backends-follow-the-language" }, () => FAILURES.map(failing)),
]);
