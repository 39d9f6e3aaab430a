import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-12"],
    1,
    {
      "source-hash-is-of-the-bytes": [
        "TM 7(4), 11; EMB 4",
        "The source hash is the SHA-256 of the root's bytes, unchanged.",
      ],
      "graph-hash-encoding": [
        "TM 7(4), 11; EMB 5.1",
        "The graph and script hashes follow from the revision, the sources and the imports, and from nothing else.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-12"],
    2,
    {
      "graph-hash-covers-modules": ["TM 11; EMB 5.1", "Each module's ID, bytes and imports enter the graph hash."],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-12"],
    0,
    {
      "documents-name-every-threat": [
        "TM 11",
        "The release documents describe each of TM-001 to TM-024, and name a test for it.",
      ],
      "threat-ids-are-never-reused": [
        "TM 11, 13",
        "Each threat keeps its ID and its tests, and a weaker guarantee is released as a breaking change.",
        unchecked("It concerns how the documents change over time. The kit sees one release."),
      ],
      "documents-state-the-hosts-duties": [
        "TM 11",
        "The release documents state the actors, assets, boundaries and guarantees, and leave dependency locks, review and OS isolation to the host.",
        unchecked("What prose means, in any language, is for a reader to judge."),
      ],
    },
    { harm: "interface" },
  ),
].flat();
