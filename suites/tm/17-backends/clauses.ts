import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-17"],
    1,
    {
      "tree-is-the-default": [
        "TM 7(6); EMB 3",
        "An engine that is asked for no backend runs the tree-walker.",
        { harm: "interface" },
      ],
      "vm-needs-its-opt-in": [
        "TM 7(6); EMB 3",
        "A VM that is not declared stable is refused without the opt-in for experimental backends.",
        { harm: "interface" },
      ],
      "run-reports-its-backend": [
        "TM 7(4)",
        "A run uses the backend that was asked for, and says so.",
        { harm: "interface" },
      ],
      "cli-vm-warning": [
        "TM 7(6); EMB 12",
        "--vm warns on stderr, unless the VM is declared stable.",
        { harm: "interface" },
      ],
      "backends-agree-on-every-case": [
        "TM 10 (TM-017), 11",
        "Each security case is run on both backends, and a VM that differs in any is not published as stable.",
      ],
      "backends-agree-on-language": [
        "TM 10 (TM-017); DA 3, 4.1",
        "Tree and VM give a program the same values, order of evaluation, errors, lines and traces.",
      ],
      "backends-agree-on-state": [
        "DA 3",
        "Tree and VM leave the same state for the next run, committed or rolled back.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-17"],
    2,
    {
      "backends-agree-on-effects": [
        "TM 10 (TM-017); DA 3",
        "Tree and VM allow and deny the same host calls, and make them in the same order with the same arguments.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["TM-AT-17"],
    3,
    {
      "backends-agree-on-fuel": [
        "EC 4.1; DA 3",
        "Tree and VM charge the same fuel in the same order, so that a limit stops both at the same point.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-17"],
    4,
    {
      "backends-agree-on-slices": ["DA 3.1", "Polled alike, tree and VM yield at the same points."],
    },
    { harm: "wrong result" },
  ),
  // An earlier engine may not have taken up the semantic decisions yet. DA 2.1 has them settled in Phase 5.
  clauses(
    ["TM-AT-17"],
    5,
    {
      "backends-follow-the-language": [
        "TM 7(6); DA 2.1; SD 3.4, 3.6, 3.7, 10.1; LS equality",
        "What tree and VM agree on is what the language fixes: values, the order of checks, errors and traces.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-17"],
    6,
    {
      "backends-agree-on-audit": [
        "DA 3, 3.1",
        "Tree and VM emit the same audit stream, but for IDs, times, the backend's name and charges for memory.",
      ],
    },
    { harm: "wrong result" },
  ),
].flat();
