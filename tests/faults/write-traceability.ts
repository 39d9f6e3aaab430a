/** `npm run traceability`: writes docs/traceability.md, and the counts in the other pages. */
import { writeFileSync } from "node:fs";
import { figuresOf, pagesWithFigures, withFigures } from "./figures.ts";
import { loadCases, loadFaults, loadVariants } from "./load.ts";
import { traceabilityPage } from "./traceability.ts";

const [cases, faults, variants] = await Promise.all([loadCases(), loadFaults(), loadVariants()]);
writeFileSync("docs/traceability.md", traceabilityPage(cases, faults));
const figures = figuresOf(faults, variants);
for (const [path, text] of pagesWithFigures()) writeFileSync(path, withFigures(text, figures));
