import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-19", "TM-AT-13"],
    2,
    {
      "function-needs-registration-and-grant": [
        "CAP 11.1, 17",
        "A host function runs only if registered and granted. Ungranted is a `capability` error, unknown a `name` error.",
        { harm: "escape" },
      ],
      "grant-is-for-one-id": ["CAP 11.1", "A grant covers the function with exactly that ID.", { harm: "escape" }],
      "arity-is-checked": ["CAP 11.2(1)", "A call with the wrong number of arguments is a catchable `argument` error."],
      "checks-precede-arguments": [
        "CAP 11.2(1); SD 3.7",
        "The name, the arity, the grant and the room for one more call are checked before any argument is evaluated.",
      ],
      "user-binding-comes-first": ["CAP 11.1, 17", "A user's binding hides a builtin or host function of its name."],
      "descriptors-are-validated": [
        "CAP 11.1",
        "A name is an identifier of 1 to 64 bytes, min is at most max, max is at most 1024, and the audit policies are none or one for each argument.",
        { harm: "interface" },
      ],
      "function-ids-are-unique": ["CAP 11.1", "Two functions in one registry cannot share an ID.", { harm: "escape" }],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-19", "TM-AT-13"],
    3,
    {
      "host-cost-is-charged": [
        "CAP 11.2(2), 19",
        "A descriptor's base and per-argument fuel are charged; N completes and one more does not.",
      ],
      "host-cost-value-units": [
        "CAP 11.2(3)",
        "Value units are one for each node, plus a string's bytes, through Lists and Dicts.",
      ],
      "host-cost-before-callback": ["CAP 11.2(2)", "A call that cannot pay its cost does not reach the callback."],
      "host-cost-after-grant": [
        "CAP 11.2(2)",
        "An ungranted call is denied before its cost is charged.",
        { harm: "wrong result" },
      ],
      "host-cost-overflow": ["CAP 11.2(3)", "A cost that overflows 64 bits is BudgetExceeded."],
      "external-charge": ["CAP 11.1", "`charge_external` draws on the execution's budget, and stops it past a limit."],
    },
    { harm: "crash" },
  ),
].flat();
