import { writeFileSync } from "node:fs";
import { loadCases, loadFaults } from "./load.ts";
import { traceabilityPage } from "./traceability.ts";

writeFileSync(
  new URL("../../docs/traceability.md", import.meta.url),
  traceabilityPage(await loadCases(), await loadFaults()),
);
