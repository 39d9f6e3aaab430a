/** The clauses that revision 2026-11-21 brings. Those that it drops have `removedIn`, in their own folders. */
import { LATER_SPEC } from "../adapter/names.ts";
import { clauses } from "../harness/clause.ts";

export default [
  clauses(["CAP-AT-09"], 2, {
    "sandbox-error-has-one-message": [
      "CAP 4; SD 3.4",
      "Every `sandbox` error has the same canonical message, which names no operation.",
      { harm: "interface" },
    ],
  }),
  clauses(["CAP-AT-10", "TM-AT-02"], 2, {
    "colon-is-refused": [
      "CAP 8.2, 8.5, 14.3",
      "A colon in any component of a path is an `argument` error, with or without a grant, and under legacy too.",
      { harm: "escape" },
    ],
  }),
  clauses(["CAP-AT-11", "TM-AT-03"], 2, {
    "remove-tree-takes-the-whole-tree": [
      "CAP 8.4",
      "On the engine's own handle `remove_tree` removes a folder and all below it, and nothing beside it.",
      { harm: "wrong result" },
    ],
    "remove-tree-follows-no-link": [
      "CAP 8.3(4), 8.4",
      "`remove_tree` removes a link that it meets, never the link's target, and no link on its path leads it out.",
      { harm: "escape" },
    ],
    "remove-tree-holds-its-folders": [
      "CAP 8.3(1), 8.4",
      "A link that takes a folder's place while `remove_tree` runs leads it nowhere.",
      { harm: "escape" },
    ],
  }),
  clauses(["CAP-AT-13"], 2, {
    "remove-tree-is-one-request": [
      "CAP 8.4",
      "With RecursiveDelete alone, `remove_tree` on a well-formed path is one request to remove a Tree, and reports its answer.",
      { harm: "wrong result" },
    ],
    "remove-tree-needs-recursive-delete": [
      "CAP 8.1, 8.4",
      "Without RecursiveDelete on its mount, `remove_tree` is denied before any adapter call. Delete does not imply it.",
      { harm: "escape" },
    ],
    "recursive-delete-widens-nothing": [
      "CAP 2(5), 8.4",
      "RecursiveDelete stands in for no other operation, and makes neither `remove` nor `remove_dir` recursive.",
      { harm: "escape" },
    ],
    "rename-always-replaces": [
      "CAP 8.4",
      "`rename` asks to replace without looking first, so it always needs Delete at the destination too.",
      { harm: "escape" },
    ],
  }),
  clauses(["CAP-AT-16", "TM-AT-24"], 2, {
    "specifiers-are-normalised": [
      "CAP 10",
      "The resolver gets a specifier with no mount as one from the root of `default`, whichever module holds it.",
      { harm: "wrong result" },
    ],
    "malformed-specifier-fails-the-link": [
      "CAP 8.5, 10, 13",
      "A specifier that is no well-formed path fails the link with `invalid_import_specifier`, and reaches no resolver.",
      { harm: "escape" },
    ],
    "import-denial-is-fixed": [
      "CAP 13",
      "With no resolver, the denial has the code ResourceNotGranted, the operation `module.resolve` and no resource.",
      { harm: "interface" },
    ],
    "loaded-module-keeps-its-source": [
      "CAP 10",
      "If a context has loaded a module, a later run with other bytes for its ID fails before any statement.",
      { harm: "wrong result" },
    ],
  }),
  clauses(["CAP-AT-23"], 2, {
    "safe-never-removes-a-tree": [
      "CAP 14.1, 19",
      "No option grants RecursiveDelete, so the safe profile always denies `remove_tree`.",
      { harm: "escape" },
    ],
    "default-import-root-serves-bare-specifiers": [
      "CAP 10, 14.1",
      "An import with no mount comes from the import root `default`, and not from the importer's folder.",
      { harm: "wrong result" },
    ],
  }),
  clauses(["CAP-AT-24"], 2, {
    "legacy-list-of-no-roots-denies": [
      "CAP 14.3",
      "A TSUMUGI_SANDBOX of only commas and blanks denies every file operation, with one warning.",
      { harm: "escape" },
    ],
    "legacy-follows-inner-links": [
      "CAP 14.3",
      "The legacy profile follows an intermediate link that stays inside its root, and reads through no final link.",
      { harm: "wrong result" },
    ],
  }),
  clauses(["CAP-AT-28"], 2, {
    "recursive-delete-has-the-last-tag": [
      "CAP 3.1, 8.6",
      "RecursiveDelete enters a set's ID with the tag 0x08.",
      { harm: "interface" },
    ],
  }),
  clauses(["TM-AT-07"], 0, {
    "value-depth-limit": [
      "TM 11; SD 3.4",
      "Lists and Dicts nest 256 deep. A literal, `push`, an index assignment or `map` that makes 257 is an `overflow` error.",
      { harm: "crash" },
    ],
  }),
]
  .flat()
  .map((clause) => ({ ...clause, introducedIn: LATER_SPEC }) as const);
