/** Scripts that several audit cases run. */
import { EVERY_GRANT, LOOKUP, MODULE } from "../../catalog/operations.ts";
import { lines } from "../../rows/script.ts";
import type { Subject } from "./audited.ts";
import { watched } from "./sweep.ts";

/** An import, an effect, a denial and a result. */
export const MIXED_CALLS: Subject = {
  script: lines(`import "${MODULE}"`, watched('write_file("f", "x")', "now()", "print(lookup(1))")),
  register: [LOOKUP],
  grant: { ...EVERY_GRANT, clock: undefined },
  polled: "unlinked",
};

export const PENDING_LOOKUPS: Subject = {
  script: lines('let first = lookup("key")', "lookup(first)"),
  register: [{ ...LOOKUP, cooperative: true }],
  grant: { functions: ["lookup"] },
  polled: "linked",
  token: "live",
};
