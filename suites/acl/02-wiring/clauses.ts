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
  },
  { harm: "escape" },
);
