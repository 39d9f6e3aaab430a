import { clauses, hostsDuty } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-22", "TM-AT-10"],
    2,
    {
      "redaction-shows-no-content": [
        "CAP 11.3",
        "Omit shows nothing of a value, TypeOnly its type, LengthOnly its type and length; none shows content or a hash.",
      ],
      "redaction-policy-is-by-position": [
        "CAP 11.1",
        "Each argument and the result have their own policy; with none given it is Omit.",
      ],
      "secret-functions-use-omit": ["CAP 11.3", "A function that handles secrets uses Omit.", hostsDuty()],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-22", "TM-AT-10"],
    6,
    {
      "audit-obeys-value-policies": [
        "CAP 11.3",
        "Under every policy, no argument or result of a host function reaches the sink, nor any hash of one.",
      ],
      "audit-omits-bodies": [
        "TM 10 (TM-010), 11; DA 9.1",
        "No source, input, output, file content or secret environment value reaches the sink.",
      ],
      "audit-hides-paths": [
        "TM 10 (TM-010); DA 9.1",
        "No path reaches the sink, whether it is allowed, denied, malformed or the host's own.",
      ],
      "audit-omits-error-text": [
        "CAP 11.3; DA 9.1",
        "No error message, host-side cause or panic message reaches the sink.",
      ],
      "audit-digests-are-keyed": [
        "TM 10 (TM-010); DA 9.1",
        "A path's digest is steady within an engine, and cannot be worked out without that engine's key.",
      ],
    },
    { harm: "escape" },
  ),
].flat();
