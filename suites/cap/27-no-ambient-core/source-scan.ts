import { caseOf } from "../../../harness/header.ts";

export default [
  caseOf(
    "CAP-AT-27",
    { name: "source-scan", clause: "core-has-no-ambient-access" },
    { surface: "cli", backends: "none", anySurface: true },
    async ({ target }) => (await import("../../../harness/sources/scan.ts")).scanCore(target),
  ),
];
