import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-02"],
  0,
  {
    "acl-principal-reaches-the-guard": [
      "ACL 5.1, 8",
      "Over HTTP, one call is turned away, denied or carried out according to its token.",
    ],
    "acl-clients-never-cross": [
      "ACL 5.1",
      "A request is decided for its own principal and answered to it, whatever else is in flight or came before.",
    ],
    "acl-every-call-is-checked": [
      "ACL 4.1, 5.2",
      "In ACL mode each call is checked on its own arguments, however it arrives.",
    ],
    "acl-every-way-in-is-guarded": [
      "ACL 4.1, 5.2",
      "A call gets the same decision in every revision of MCP and on every transport that the server offers.",
    ],
    "acl-session-is-no-credential": [
      "ACL 5.1",
      "A request is decided by its own token, whoever opened the session that it names.",
    ],
    "acl-grants-cover-all-that-is-published": [
      "ACL 1, 4.1",
      "No list, resource, prompt or completion shows a client the data of an agent that it may not read.",
    ],
  },
  { harm: "escape" },
);
