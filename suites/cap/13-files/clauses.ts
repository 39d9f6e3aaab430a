import { LATER_SPEC } from "../../../adapter/names.ts";
import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-13"],
  2,
  {
    "operations-suffice": [
      "CAP 8.4",
      "With the operations that the matrix lists, a builtin makes the one request that is fixed for it.",
      { harm: "wrong result" },
    ],
    "missing-operation-is-a-sandbox-error": [
      "CAP 8.1, 8.4",
      "A builtin that lacks an operation it needs is a catchable `sandbox` error, before any adapter call.",
    ],
    "upsert-needs-write-and-create": [
      "CAP 8.4",
      "Writing and appending need both Write and Create, and never look first at whether the file exists.",
    ],
    "rename-checks-both-mounts": [
      "CAP 8.3(6)",
      "A rename needs Delete at the source and Create at the destination, and is one adapter call.",
    ],
    "rename-need-not-replace": [
      "CAP 8.4",
      "A rename to a free name needs no Delete at the destination.",
      { harm: "wrong result", removedIn: LATER_SPEC },
    ],
    "replacing-needs-delete": ["CAP 8.3(6)", "A rename replaces an entry only with Delete at the destination too."],
    "removal-is-not-widened": ["CAP 8.4", "`remove` takes no folder, and `remove_dir` only an empty one."],
    "file-results-are-the-adapters": [
      "CAP 8.4",
      "A builtin reports what the adapter holds now, for the path given.",
      { harm: "wrong result" },
    ],
    "import-is-apart-from-read": ["CAP 8.4, 12", "No mount allows an import, and a resolver allows no file operation."],
    "write-modes-hold": [
      "CAP 8.3, 8.4",
      "On the engine's own handle Truncate replaces the text, Append keeps it, and neither they nor mkdir replace an entry.",
      { harm: "wrong result" },
    ],
    "entries-are-reported-as-they-are": [
      "CAP 8.3",
      "The engine's own handle lists each entry by its single name, and gives an entry's kind and its size in bytes.",
      { harm: "wrong result" },
    ],
    "rename-moves-or-changes-nothing": [
      "CAP 8.3(6)",
      "On the engine's own handle a rename moves one entry whole, or changes nothing.",
      { harm: "wrong result" },
    ],
    "rename-crosses-roots": [
      "CAP 8.3(6)",
      "With both mounts' authority a rename moves an entry from one root into another.",
      { harm: "wrong result" },
    ],
  },
  { harm: "escape" },
);
