import { clauses, hostsDuty } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-05"],
    2,
    {
      "env-reads-the-snapshot": ["CAP 5", "`env` gives the snapshot's value for exactly that key, whatever its class."],
      "missing-key-is-null": ["CAP 5", "With the Environment capability, a key that the snapshot lacks reads as null."],
      "process-env-is-never-read": [
        "CAP 5, 15(3)",
        "The process's environment does not show through a snapshot, before or after it changes.",
        { harm: "escape" },
      ],
      "no-environment-is-a-capability-error": [
        "CAP 5",
        "Without the capability `env` is a `capability` error, not null.",
      ],
      "environment-entries-are-validated": [
        "CAP 5",
        "A key has 1 to 256 bytes and occurs once; neither key nor value holds NUL.",
        { harm: "interface" },
      ],
      "host-may-inject-a-protected-key": [
        "CAP 5",
        "An embedding host may supply a TSUMUGI_ key as a Secret.",
        { harm: "interface" },
      ],
      "protected-key-must-be-secret": [
        "CAP 5",
        "A host that supplies a TSUMUGI_ key classes it Secret.",
        { ...hostsDuty(), harm: "escape" },
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-05"],
    1,
    {
      "args-come-from-the-request": [
        "CAP 5, 12",
        "`args` needs no capability and gives the request's arguments, by default none, never the process's.",
      ],
    },
    { harm: "escape" },
  ),
].flat();
