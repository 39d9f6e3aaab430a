import { expect, test } from "vitest";
import { catalogViews } from "../../impl/adapter/catalog.ts";
import { builtinsMarkdown } from "../../impl/builtins/documentation.ts";
import { Engine } from "../../impl/engine.ts";

test("BUILTINS.md is what the catalog generates", async () => {
  await expect(builtinsMarkdown()).toMatchFileSnapshot("../../impl/BUILTINS.md");
});

test("the generated page reads back as the 53 builtins", () => {
  const { registry, documented } = catalogViews(new Engine().catalog);
  expect(documented).toHaveLength(53);
  expect(documented).toEqual(registry);
});
