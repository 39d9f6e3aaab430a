/** Handles that get an ordinary request wrong, and engines that misuse a handle's answer. */
import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import { DIRECTORY, FILES, onCli, withFs } from "./edits.ts";

function handleFault(name: string, clause: string, find: string, replace: string): Fault {
  return fault(`os-${name}`, clause, withFs(DIRECTORY), [DIRECTORY, find, replace]);
}

function succeedsOn(condition: string): Edit {
  const last = "throw errors.host(";
  return ["capabilities/projection.ts", last, `if (call.changesHost && ${condition}) return undefined;\n  ${last}`];
}

const MODE = '(request.mode === "Append" ? O_APPEND : O_TRUNC)';
const RENAME = "if (replace) renameSync(source.path, destination.path);";
const TARGET = "(call.runtime.invocation.grants.Filesystem?.translate ?? parsePath)(text)";

const recursive = handleFault(
  "remove-dir-is-recursive",
  "removal-is-not-widened",
  "rmdirSync(found.path)",
  "fs.rmSync(found.path, { recursive: true })",
);
const replaces = handleFault(
  "rename-always-replaces",
  "replacing-needs-delete",
  RENAME,
  "if (true) renameSync(source.path, destination.path);",
);

export default [
  recursive,
  replaces,
  ...[recursive, replaces].map(onCli),
  handleFault(
    "remove-takes-an-empty-folder",
    "removal-is-not-widened",
    'kind === "EmptyDirectory" ?',
    "found.entry?.stats.isDirectory() ?",
  ),
  handleFault(
    "rename-replaces-a-dangling-link",
    "replacing-needs-delete",
    'toDirectory.#at(to, "keep", (destination) => {',
    'toDirectory.#at(to, "keep", (destination) => {\n        replace ||= !fs.existsSync(destination.path);',
  ),
  handleFault("append-truncates", "write-modes-hold", MODE, "O_TRUNC"),
  handleFault("write-leaves-the-old-tail", "write-modes-hold", MODE, '(request.mode === "Append" ? O_APPEND : 0)'),
  handleFault(
    "listing-hides-dot-files",
    "entries-are-reported-as-they-are",
    "entries.push({",
    "if (name[0] !== 46) entries.push({",
  ),
  handleFault(
    "rename-clears-the-destination-first",
    "rename-moves-or-changes-nothing",
    RENAME,
    `if (replace) fs.rmSync(destination.path, { recursive: true, force: true });\n        ${RENAME}`,
  ),
  handleFault(
    "rename-stays-in-one-root",
    "rename-crosses-roots",
    "!(toDirectory instanceof OsDirectory)",
    "toDirectory !== this",
  ),
  fault("rename-refused-below-the-top", "link-free-paths-work", [
    DIRECTORY,
    "!(toDirectory instanceof OsDirectory)",
    "from.length > 1",
  ]),
  fault("rename-needs-the-engines-own-handle", "any-adapter-serves", [
    FILES,
    "from.root.adapter.rename(context, from.path, to.root.adapter, to.path, replace),",
    "from.root.adapter.close ? from.root.adapter.rename(context, from.path, to.root.adapter, to.path, replace) : undefined,",
  ]),
  fault(
    "refused-link-reported-as-done",
    "adapters-answer-on-links-stands",
    succeedsOn('result.error.toHostError().code === "symlink_refused"'),
  ),
  fault(
    "unsupported-resolution-reported-as-done",
    "unsupported-resolution-touches-nothing",
    succeedsOn('result.error.failure.kind === "SecureResolutionUnsupported"'),
  ),
  fault("refused-link-replaced-by-a-file", "adapters-answer-on-links-stands", [
    FILES,
    "const file = yield* open.step(root.adapter, (context) => root.adapter.openFile(context, path, request));",
    `const file = yield* open.step(root.adapter, (context) => {
    try {
      return root.adapter.openFile(context, path, request);
    } catch (error) {
      if (request.kind !== "Upsert" || error.failure?.error?.code !== "symlink_refused") throw error;
      root.adapter.remove(context, path, "FileOrSymlink");
      return root.adapter.openFile(context, path, request);
    }
  });`,
  ]),
  fault("engine-normalises-names", "aliases-stay-inside", [
    FILES,
    TARGET,
    TARGET.replace(/text\)$/, "text.normalize())"),
  ]),
] satisfies Fault[];
