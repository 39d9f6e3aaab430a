import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["ACL-AT-11"],
    0,
    {
      "acl-valid-file-starts": [
        "ACL 4",
        "A server starts with a valid ACL file, and enforces it.",
        { harm: "wrong result" },
      ],
      "acl-malformed-file-stops-start": ["ACL 7", "An ACL file that is unreadable or malformed is a start-up error."],
      "acl-unknown-permission-stops-start": [
        "ACL 4, 7",
        "A permission other than exactly none, read or read-write is a start-up error.",
      ],
      "acl-duplicate-client-stops-start": ["ACL 4, 7", "Two rows with one client_id are a start-up error."],
      "acl-duplicate-token-stops-start": [
        "ACL 4, 7",
        "Two rows with one token, once variables are resolved, are a start-up error.",
      ],
      "acl-unset-variable-stops-start": ["ACL 4, 7", "A token that refers to an unset variable is a start-up error."],
      "acl-refusal-is-loud": [
        "ACL 7",
        "A start-up error is loud: a message, and a failing exit code if the server exits.",
        { harm: "interface" },
      ],
      "acl-never-another-policy": [
        "ACL 4.1, 7",
        "A file that is accepted allows nothing that it does not explicitly grant.",
      ],
      "acl-readable-file-warns": [
        "ACL 4",
        "The loader warns when the file's group or everyone can read it.",
        { harm: "interface" },
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["ACL-AT-11", "ACL-AT-12"],
    0,
    {
      "acl-missing-token-stops-start": ["ACL 4", "A row other than local with no token key is a start-up error."],
    },
    { harm: "escape" },
  ),
  clauses(
    ["ACL-AT-11", "ACL-AT-07"],
    0,
    {
      "acl-local-with-a-token-stops-start": ["ACL 5.4", "Any token but null on the row of local is a start-up error."],
    },
    { harm: "escape" },
  ),
].flat();
