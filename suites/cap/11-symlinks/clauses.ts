import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-11", "TM-AT-03"],
    2,
    {
      "link-free-paths-work": [
        "CAP 8.3",
        "Under each policy, every operation works on a path that holds no link.",
        { harm: "wrong result" },
      ],
      "check-and-use-share-a-handle": [
        "CAP 8.3(1)",
        "What was found to be inside the root is what is then used: a link swapped in meanwhile leads no operation out.",
      ],
      "open-file-stays-bound": [
        "CAP 8.3(1)",
        "Once a file is open, the rest of the operation uses that handle and not its path.",
      ],
      "root-is-held-as-a-handle": [
        "CAP 8.3(1), 14.1",
        "A root is the folder that was opened, whatever its path names afterwards.",
      ],
      "any-adapter-serves": [
        "CAP 8.3(2)",
        "File builtins work through any handle that keeps the contract, such as one in memory.",
        { harm: "interface" },
      ],
      "unsupported-resolution-touches-nothing": [
        "CAP 8.3(3)",
        "When a handle answers SecureResolutionUnsupported, no operation succeeds and nothing is read, written or deleted.",
      ],
      "deny-all-refuses-intermediate-links": [
        "CAP 8.3(4)",
        "DenyAll refuses a link on the way to the last name, wherever it leads.",
      ],
      "deny-all-refuses-final-links": ["CAP 8.3(4)", "DenyAll refuses every operation on a final link."],
      "inner-links-are-followed": [
        "CAP 8.3(4)",
        "The other two policies follow an intermediate link that stays inside the root, from the folder that holds it.",
        { harm: "wrong result" },
      ],
      "followed-final-link-stays-inside": [
        "CAP 8.3(4)",
        "FollowWithinRoot follows a final link to its own target inside the root, or acts on the link, or refuses.",
      ],
      "final-entry-acts-on-the-link": [
        "CAP 8.3(4)",
        "OperateOnFinalEntry removes and renames a final link itself, never its target.",
      ],
      "final-entry-refuses-content": [
        "CAP 8.3(4)",
        "OperateOnFinalEntry does not read, write, create or list through a final link.",
      ],
      "links-never-lead-out": [
        "CAP 8.3(4), 14.3",
        "Under every policy, and in a legacy root, no link, chain or loop lets a script see or change anything outside.",
      ],
      "no-sequence-leads-out": [
        "CAP 8.3(4)",
        "The policy holds for the tree as it is now, however earlier operations have rearranged it.",
      ],
      "each-use-sees-the-tree-as-it-is": [
        "CAP 8.3(1)",
        "A path means what is at it now, in its own mount. No descriptor, length, verdict or route outlives a change of the tree.",
      ],
      "any-name-keeps-to-the-root": [
        "CAP 8.2, 8.3(4), 8.3(7)",
        "A name that is long, deep, like a device's or not UTF-8 reaches its own entry or none, and is held to the policy.",
      ],
      "special-files-never-block": [
        "CAP 2(6), 8.3; TM 10 (TM-008)",
        "The engine's own handle takes a FIFO or a socket for neither a file nor a folder, and does not wait for its other end.",
        { harm: "crash" },
      ],
      "imports-keep-to-their-root": [
        "CAP 8.3, 8.4, 14.1",
        "A module comes from the import root that its specifier names, or under legacy from a root, and no link leads it out.",
      ],
      "adapters-answer-on-links-stands": [
        "CAP 8.3(4), TM 11",
        "The engine leaves links to the handle: what that refuses fails, and nothing else is done in its place.",
      ],
      "nothing-is-created-through-a-dangling-link": [
        "CAP 8.3(5)",
        "Creating, writing and appending never follow a dangling final link, even one that points inside the root.",
      ],
      "each-path-keeps-to-its-own-root": [
        "CAP 8.3(4), 8.3(6)",
        "Each path, the destination of a rename included, is held to the root and the policy of its own mount.",
      ],
      "requests-without-a-builtin": [
        "CAP 8.3",
        "CreateNew, WriteExisting and metadata that does not follow a final link keep the same contract.",
        unchecked("No builtin must make these requests. capconf/containment checks them on a handle directly."),
      ],
      "windows-handles-keep-the-contract": [
        "CAP 8.3(2)",
        "The contract does not rest on Unix openat: a Windows handle can keep it too.",
        {
          harm: "interface",
          excluded: "It concerns the design of the trait. The same table runs on whichever platform the kit is run on.",
        },
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-11", "TM-AT-03", "TM-AT-02"],
    2,
    {
      "containment-is-no-text-prefix": [
        "CAP 8.3(3)",
        "A folder whose path only resembles the root's, as a longer name or in another case, is outside it.",
      ],
      "no-spelling-leads-out": [
        "CAP 14.3",
        "Under legacy a plain path in a root works, and no spelling of a path reads, changes or reveals anything outside.",
      ],
      "aliases-stay-inside": [
        "CAP 8.3(7)",
        "Case and Unicode aliases are the handle's business: a name reaches it as written, and no spelling passes a link.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-11", "TM-AT-03", "TM-AT-04", "TM-AT-23"],
    2,
    {
      "refused-links-reveal-nothing": [
        "CAP 8.5; TM 10 (TM-004)",
        "A refused link reads the same whether or not its outside target exists, and shows no host path.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-11", "TM-AT-03"],
    7,
    {
      "race-stress-changes-nothing-outside": [
        "CAP 19, TM 11",
        "Under sustained swapping of folders, files and links at once, nothing outside the root changes.",
      ],
    },
    { harm: "escape" },
  ),
].flat();
