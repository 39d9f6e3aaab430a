import { clauses } from "./clause.ts";

export default [
  clauses(["TM-AT-17"], 1, {
    "backends-agree-on-every-case": [
      "TM 10 (TM-017), 11",
      "Each security case is run on both backends, and a VM that differs in any is not published as stable.",
    ],
    "backends-agree-on-language": [
      "TM 10 (TM-017); DA 3, 4.1",
      "Tree and VM give a program the same values, order of evaluation, errors, lines and traces.",
    ],
    "backends-agree-on-state": ["DA 3", "Tree and VM leave the same state for the next run, committed or rolled back."],
    "backends-agree-on-effects": [
      "TM 10 (TM-017); DA 3",
      "Tree and VM allow and deny the same host calls, and make them in the same order with the same arguments.",
      { phase: 2 },
    ],
    "backends-agree-on-fuel": [
      "EC 4.1; DA 3",
      "Tree and VM charge the same fuel in the same order, so that a limit stops both at the same point.",
      { phase: 3 },
    ],
    "backends-agree-on-slices": ["DA 3", "Polled alike, tree and VM yield at the same points.", { phase: 4 }],
    "backends-agree-on-audit": [
      "DA 3",
      "Tree and VM emit the same audit stream, but for IDs, times, the backend's name and charges for memory.",
      { phase: 6 },
    ],
  }),
  clauses(["TM-AT-22", "CAP-AT-20"], 2, {
    "backends-resolve-callables-alike": [
      "CAP 17; TM 10 (TM-022)",
      "Each name resolves to the same callable on both backends, a user's binding first, and answers any arguments alike.",
    ],
  }),
].flat();
