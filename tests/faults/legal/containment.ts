/** Other ways to keep the path-handle contract. */
import type { Patch } from "../patch.ts";
import {
  DIRECTORY,
  FILES,
  KEEP_FINAL,
  REFUSE_ABOVE,
  REFUSE_ABSOLUTE,
  REFUSE_FINAL,
  WALK,
} from "../seeded/containment/edits.ts";

export default [
  {
    // As the later revision does.
    name: "follow-opens-no-final-link",
    edits: [
      [WALK, REFUSE_FINAL, 'throw refusal("symlink_refused");'],
      [WALK, REFUSE_ABSOLUTE, 'throw refusal("symlink_refused");'],
    ],
  },
  {
    // As openat2 does with RESOLVE_IN_ROOT, and with `..` dropped as text, as on Windows.
    name: "links-are-clamped-to-the-root",
    edits: [
      [WALK, REFUSE_ABOVE, "this.#trail.pop();"],
      [WALK, REFUSE_ABSOLUTE, "rootNames.length = 0;"],
      [WALK, "const names = components(target);", "const names = components(posix.normalize(target));"],
      [WALK, ' from "node:fs";', ' from "node:fs";\nimport { posix } from "node:path";'],
    ],
  },
  {
    name: "refused-links-read-as-absent",
    edits: [
      [
        "os/descriptors.ts",
        "return AdapterError.host(code,",
        'return code === "symlink_refused" ? AdapterError.notFound() : AdapterError.host(code,',
      ],
      [FILES, "metadata(context, path, true)", "metadata(context, path, false)"],
      [
        WALK,
        KEEP_FINAL,
        'if (finalLink === "keep" && policy === "OperateOnFinalEntry") return false;\n    if (finalLink === "keep") throw refusal("symlink_refused");',
      ],
    ],
  },
  {
    name: "os-mkdir-makes-parents",
    topic: "mkdir",
    edits: [
      [
        DIRECTORY,
        'this.#at(path, "keep", (found) => mkdirSync(found.path));',
        `for (let length = 1; length <= path.length; length++) {
      const isLast = length === path.length;
      try {
        this.#at(path.slice(0, length), "keep", ({ entry, path }) => {
          if (!entry || (isLast && !entry.stats.isDirectory())) mkdirSync(path);
        });
      } catch (error) {
        // If a parent is in the way, the last step says so.
        if (isLast) throw error;
      }
    }`,
      ],
    ],
  },
] satisfies Patch[];
