import { clauses, hostsDuty } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-16", "TM-AT-24", "CAP-AT-01", "TM-AT-01", "TM-AT-16"],
    2,
    {
      "import-without-resolver-is-denied": [
        "CAP 2(4), 19",
        "An import with no resolver is a terminal Denied: no resolver is called, no file read and no statement run.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-16", "TM-AT-24"],
    2,
    {
      "imports-resolve-at-link-only": [
        "CAP 10",
        "Link resolves every import, nested ones too. Neither compile nor run calls a resolver.",
        { harm: "escape" },
      ],
      "failed-import-runs-nothing": ["TM 10 (TM-024); DA 4.2", "If any import fails, no statement of any module runs."],
      "import-denial-fields": [
        "CAP 13",
        "A denied import names the ModuleResolver, a code that fits it, and a fixed ASCII operation.",
        { harm: "interface" },
      ],
      "resolver-is-told-the-request": [
        "CAP 10",
        "The resolver gets the specifier, the importer's ID and the revision.",
      ],
      "module-id-is-identity": ["CAP 10", "One ID is one module; the same ID with other bytes fails the link."],
      "source-is-read-in-chunks": [
        "CAP 10",
        "Source is read to its end in chunks of at most 64 KiB, then decoded.",
        { harm: "crash" },
      ],
      "bad-chunk-is-a-violation": [
        "CAP 10",
        "A chunk that is larger than was asked for is the host error `resolver_contract_violation`; an empty one fails too.",
        { harm: "crash" },
      ],
      "module-must-be-utf8": ["CAP 10", "A module that is not valid UTF-8 gives a compile diagnostic."],
      "no-network-in-the-core": [
        "CAP 10, 16",
        "The core holds no HTTP, database or mail client.",
        {
          excluded: "It concerns what is linked into the engine. The source scan of CAP-AT-27 reports a socket.",
          harm: "escape",
        },
      ],
      "services-are-the-hosts-affair": [
        "CAP 10, 11.2(5), 16",
        "A service is offered as narrow host functions; its credentials, limits and transport stay with the host.",
        { ...hostsDuty(), harm: "escape" },
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-16", "TM-AT-24"],
    1,
    {
      "no-import-at-run-time": [
        "TM 10 (TM-024), 11; EMB 5",
        "An import inside a block is refused or resolved before the run, like any other.",
      ],
    },
    { harm: "escape" },
  ),
].flat();
