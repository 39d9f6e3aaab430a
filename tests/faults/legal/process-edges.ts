import type { Patch } from "../patch.ts";

export default [
  {
    // As Rust's standard streams do.
    name: "cli-does-not-wait-for-a-non-blocking-stream",
    edits: [["cli/streams.ts", '      if (code !== "EAGAIN") throw error;', "      if (code) throw error;"]],
  },
  {
    name: "cli-refuses-a-root-that-is-a-link",
    edits: [
      [
        "cli/adapters.ts",
        "  const policyId = policyIdOf(mount,",
        `  if (process.getBuiltinModule("node:fs").lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new CommandError("a root is a link");
  const policyId = policyIdOf(mount,`,
      ],
    ],
  },
] satisfies Patch[];
