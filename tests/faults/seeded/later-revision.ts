/** Mistakes in what revision 2026-11-21 adds. Each is made in the reference as it follows that revision. */
import { before, fault, without } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const TREE = "os/remove-tree.ts";
const FILES = "builtins/files.ts";
const AUTHORIZE = "capabilities/authorize.ts";
const LINKER = "link/linker.ts";
const COLLECTIONS = "runtime/collections.ts";

const WITH_FS: Edit = before(TREE, "import type { CapabilityCallContext }", 'import * as fs from "node:fs";');
const IS_FOLDER = "const isFolder = fstatSync(descriptor).isDirectory();";
const FOLDER = "Buffer.from(`$" + "{pathOf(descriptor)}/`)";
const BY_NAME: Edit = [TREE, FOLDER, 'Buffer.concat([path, Buffer.from("/")])'];
const HAS_OPERATION = "root.operations.includes(operation)";

function followingLinks(name: string, atDepth: string): Fault {
  const follows = `const isFolder = ${atDepth} ? fs.statSync(path, { throwIfNoEntry: false })?.isDirectory() : fstatSync(descriptor).isDirectory();`;
  return fault(name, "remove-tree-follows-no-link", WITH_FS, [TREE, IS_FOLDER, follows], BY_NAME);
}

export default [
  followingLinks("remove-tree-follows-a-link-deep-inside", "depth > 1"),
  followingLinks("remove-tree-follows-a-final-link", "depth === 0"),
  fault("remove-tree-enters-a-folder-by-name", "remove-tree-holds-its-folders", BY_NAME),
  fault("remove-tree-leaves-dot-files", "remove-tree-takes-the-whole-tree", [
    TREE,
    'readdirSync(folder, "buffer")',
    'readdirSync(folder, "buffer").filter((name) => name[0] !== 46)',
  ]),
  fault("remove-tree-needs-delete-too", "remove-tree-is-one-request", [
    FILES,
    '["RecursiveDelete"]',
    '["RecursiveDelete", "Delete"]',
  ]),
  fault("delete-implies-recursive-delete", "remove-tree-needs-recursive-delete safe-never-removes-a-tree", [
    AUTHORIZE,
    HAS_OPERATION,
    `${HAS_OPERATION} || (operation === "RecursiveDelete" && root.operations.includes("Delete"))`,
  ]),
  fault("recursive-delete-implies-delete", "recursive-delete-widens-nothing", [
    AUTHORIZE,
    HAS_OPERATION,
    `${HAS_OPERATION} || (operation === "Delete" && root.operations.includes("RecursiveDelete"))`,
  ]),
  fault("recursive-delete-widens-remove-dir", "recursive-delete-widens-nothing", [
    FILES,
    "root.adapter.remove(context, path, kind)",
    'root.adapter.remove(context, path, kind === "EmptyDirectory" && root.operations.includes("RecursiveDelete") ? "Tree" : kind)',
  ]),
  fault("recursive-delete-has-the-tag-of-delete", "recursive-delete-has-the-last-tag", [
    "capabilities/set-id.ts",
    "ALL_FS_OPERATIONS.indexOf(operation)",
    'ALL_FS_OPERATIONS.indexOf(operation === "RecursiveDelete" ? "Delete" : operation)',
  ]),
  fault(
    "rename-replaces-without-delete",
    "rename-always-replaces",
    without(AUTHORIZE, "if (replaced instanceof Denied) return replaced;"),
    [AUTHORIZE, 'to.root.operations.includes("Delete")', "true"],
  ),
  fault("colon-is-refused-in-the-last-name-only", "colon-is-refused", [
    "capabilities/paths.ts",
    'component.includes(":")',
    'components.at(-1).includes(":")',
  ]),
  fault("legacy-takes-a-colon", "colon-is-refused", ["cli/legacy-files.ts", 'text.includes(":")', "false"]),
  fault("sandbox-message-names-the-operation", "sandbox-error-has-one-message", [
    "language/errors.ts",
    "followsLater()",
    "false",
  ]),
  fault(
    "only-the-roots-specifiers-are-normalised",
    "specifiers-are-normalised malformed-specifier-fails-the-link default-import-root-serves-bare-specifiers",
    [LINKER, "followsLater() ? normalised(written)", "this.#chain.length === 0 ? normalised(written)"],
  ),
  fault("import-denial-has-another-operation", "import-denial-is-fixed", [LINKER, '"module.resolve"', '"import"']),
  fault("changed-descendant-is-skipped", "loaded-module-keeps-its-source", [
    "execution/execution.ts",
    "pinModules(linked.modules)",
    "pinModules(linked.root.imports)",
  ]),
  fault("list-of-no-roots-gives-no-warning", "legacy-list-of-no-roots-denies", [
    "cli/legacy.ts",
    "roots?.length === 0",
    "false",
  ]),
  {
    ...fault(
      "legacy-reads-through-a-final-link",
      "legacy-follows-inner-links",
      without("os/walk.ts", 'if (followsLater()) throw refusal("symlink_refused");'),
    ),
    surface: "cli",
  },
  fault("index-assignment-nests-without-limit", "value-depth-limit", without(COLLECTIONS, "checkNesting([value]);")),
] satisfies Fault[];
