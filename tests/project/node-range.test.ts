import { readFileSync } from "node:fs";
import { subset } from "semver";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import lock from "../../package-lock.json" with { type: "json" };

test("each dependency installs on every Node that package.json allows", () => {
  // No machine installs the builds for wasm32.
  const narrower = Object.entries(lock.packages).filter(
    ([, { engines, cpu }]) => engines?.node && !cpu?.includes("wasm32") && !subset(manifest.engines.node, engines.node),
  );
  expect(narrower.map(([name]) => name)).toEqual([]);
});

test.each(["README.md", "docs/install.md"])("%s states that range", (page) => {
  const words = manifest.engines.node
    .replace(/\^((\d+)\.\d+)\.0 \|\|/g, "$2 from $1,")
    .replace(/>=(\d+)\.0\.0/, "or $1 and later");
  expect(readFileSync(page, "utf8")).toContain(words);
});
