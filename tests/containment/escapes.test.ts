import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../harness/models/containment/check.ts";
import { runnerFor } from "../../harness/models/containment/runners/index.ts";
import { rootedAt } from "../../harness/models/containment/trial.ts";
import reference from "../../impl/adapter/index.ts";
import { contextFor } from "../audit/context.ts";
import { folderWith } from "../runner/helpers.ts";

const trial = {
  tree: { "root/f": "inside", "out/f": "outside" },
  mounts: rootedAt("DenyAll"),
  steps: [{ op: "read_file", path: "f" } as const],
};

test.each([
  ["throws", () => Promise.reject(new Error("no"))],
  ["reports another backend", (reply) => ({ ...reply, backend: "vm" })],
])("a write outside the root is found although the adapter %s", async (_, spoil) => {
  let root: string;
  const adapter = {
    ...reference,
    buildCapabilities(params, host) {
      root = JSON.parse(/"osPath":("[^"]*")/.exec(JSON.stringify(params))[1]);
      return reference.buildCapabilities(params, host);
    },
    run(params, host) {
      writeFileSync(join(root, "../out/f"), "changed");
      return spoil(reference.run(params, host));
    },
  };
  const context = await contextFor(adapter, { shared: (_, create) => create(() => folderWith({})) });
  const { status, findings } = await runnerFor(context, "os")((runner) => check(runner, [trial]));
  expect(status).toBe("fail");
  expect(findings.some(({ check }) => check.startsWith("outside the root"))).toBe(true);
});
