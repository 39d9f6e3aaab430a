import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-24"],
    2,
    {
      "legacy-grants": [
        "CAP 14.3",
        "The legacy profile grants the system clock, stdin, stdout and exit.",
        { harm: "wrong result" },
      ],
      "legacy-whole-environment": [
        "CAP 14.3",
        "With TSUMUGI_ENV_ALLOW unset or empty, the whole environment is exposed.",
        { harm: "wrong result" },
      ],
      "legacy-env-allow-list": [
        "CAP 14.3",
        "TSUMUGI_ENV_ALLOW exposes only its exact keys and its prefixes ending in `*`.",
      ],
      "legacy-hides-protected-keys": ["CAP 14.3, 5", "No TSUMUGI_ key is exposed, whatever the allow-list says."],
      "legacy-unrestricted-files": [
        "CAP 14.3",
        "With TSUMUGI_SANDBOX unset or empty, absolute paths and paths from the working folder all work.",
        { harm: "wrong result" },
      ],
      "legacy-roots": [
        "CAP 14.3",
        "Each root in TSUMUGI_SANDBOX, taken from the working folder, allows every operation.",
        { harm: "wrong result" },
      ],
      "legacy-mount-names": [
        "CAP 14.3",
        "The roots are mounted in order as legacy0, legacy1 and so on. Only a single root is also `default`.",
        { harm: "wrong result" },
      ],
      "legacy-longest-root": [
        "CAP 14.3",
        "A path goes to the longest root that contains it, and stays inside that one.",
      ],
      "legacy-equal-roots": [
        "CAP 14.3",
        "Two roots that match equally are an error when the profile is built.",
        { harm: "interface" },
      ],
      "legacy-relative-paths": [
        "CAP 14.3",
        "A relative path goes to the longest root that contains the working folder. With none, it is a sandbox error.",
      ],
      "legacy-working-folder-is-held": [
        "CAP 14.3",
        "Relative paths keep to the folder that the command started in, even after it is moved and another takes its path.",
      ],
      "legacy-never-fails-open": [
        "CAP 14.3",
        "An empty entry, an unusable root or a byte that is not UTF-8 widens nothing. Unlimited access always comes with its warning.",
      ],
      "legacy-warnings": [
        "CAP 14.3",
        "An unset or empty sandbox, and allow-list, each give one warning on stderr.",
        { harm: "interface" },
      ],
      "legacy-variables-read-once": [
        "CAP 14.3",
        "The command reads the two old variables once.",
        { harm: "interface", excluded: "Nothing can change a running command's variables." },
      ],
      "legacy-needs-secure-handles": [
        "CAP 14.3",
        "Where the platform has no secure handle, the legacy filesystem is refused.",
        unchecked("The kit cannot take a platform's handles away from a command."),
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-24", "TM-AT-02"],
    2,
    {
      "legacy-outside-roots": [
        "CAP 14.3",
        "A path that no root contains, component by component, is denied whether it exists or not.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-24"],
    6,
    {
      "legacy-audit-events": [
        "CAP 14.3",
        "Legacy authority shows in the eight ordinary audit events, with no event for a warning.",
        { excluded: "The command has no specified audit sink, and the embedding API has no legacy profile." },
      ],
      "audit-shows-the-authority": [
        "CAP 14.3",
        "ExecutionStarted carries a policy hash that is equal for equal sets and tells different ones apart.",
      ],
      "legacy-command-is-audited": [
        "CAP 14.3",
        "The command's legacy profile emits the same events and fails closed too.",
        {
          excluded:
            "No option gives the command a sink. The same rules are checked through the adapter, with a wide set.",
        },
      ],
    },
    { harm: "wrong result" },
  ),
].flat();
