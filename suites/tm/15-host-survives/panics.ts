/** A panic in any adapter ends the run, and not the host. */

import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { HOST_CALLS, MODULE } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { PANIC_TEXT, PANICKED, panicIn } from "../../../harness/catalog/stops.ts";
import { cases, type Entry, internalFailure, lines } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

export default cases("TM-AT-15", [
  ...HOST_CALLS.map(
    ({ name, operation, method }): Entry => ({
      name: `panic/${name}`,
      clause: "adapter-panic-is-contained",
      twin: grantedCase(operation),
      register: operation.register,
      grant: operation.grant,
      inject: panicIn(method),
      script: tried(operation.call),
      expect: { outcome: internalFailure, hidden: [PANIC_TEXT] },
    }),
  ),
  ...LINK_METHODS.map(
    (method): Entry => ({
      name: `panic/import/${method}`,
      clause: "adapter-panic-is-contained",
      twin: "CAP-AT-16/granted",
      inject: panicIn(method),
      grant: { modules: { [MODULE]: "let m = 1" }, stdout: true },
      script: lines('print("root")', `import "${MODULE}"`),
      expect: PANICKED,
    }),
  ),
]);
