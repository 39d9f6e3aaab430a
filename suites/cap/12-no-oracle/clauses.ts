import { BY_TYPE, clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-12", "TM-AT-04"],
  2,
  {
    "denial-hides-existence": [
      "CAP 8.5",
      "A denial is the same error whatever is or is not at the path, is never null or false, and asks no adapter.",
    ],
    "import-denial-hides-existence": [
      "CAP 8.5, 13",
      "A denied import reads the same whether or not the module exists.",
    ],
    "script-denials-have-a-code": [
      "CAP 8.2, 13",
      "Inside the engine each denial has a code and a fixed operation ID; a missing mount is ResourceNotGranted.",
      {
        excluded: "A script, and the outcome of its run, see only the kind and the message that are made from them.",
        harm: "interface",
      },
    ],
    "metadata-shows-no-host-detail": [
      "CAP 8.4",
      "Metadata has no time, owner or absolute path.",
      { excluded: BY_TYPE },
    ],
    "not-found-only-inside-a-root": [
      "CAP 8.5",
      "Inside a granted root a missing path gives null, false or a `host` error, not a denial.",
      { harm: "wrong result" },
    ],
    "denial-makes-no-system-call": ["CAP 8.5", "A denied path or import never reaches the operating system."],
  },
  { harm: "escape" },
);
