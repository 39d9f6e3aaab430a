import { clauses, hostsDuty } from "../../../harness/clause.ts";

export default clauses(
  ["TM-AT-18"],
  3,
  {
    "host-request-boundary": ["EC 6.1", "Requests of N bytes in all are sent; one that would pass N is not."],
    "host-response-boundary": ["EC 6.1", "Responses of N bytes in all are accepted, whichever capability gives them."],
    "host-call-bytes-boundary": ["EC 6.1", "Requests and responses also share one limit."],
    "disk-quota": [
      "TM 10 (TM-018)",
      "A filesystem's own quota and a partial write are residual risks.",
      hostsDuty("It is a duty of the operating system that the host chooses, not of an engine."),
    ],
  },
  { harm: "crash" },
);
