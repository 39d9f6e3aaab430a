/** The whole catalog in one script, so that a command line can show it in one start. */
import { BUILTINS, callWith, wrongCountsOf } from "../../../harness/catalog/builtins.ts";
import { cases } from "../../../harness/rows/index.ts";
import { COMMAND_GRANTS, survey, unlessRaised } from "../../../harness/rows/surveys.ts";
import { grantedCase } from "../../twins.ts";

const twin = grantedCase({ name: "print" });
const examples = BUILTINS.flatMap(({ example }) => example ?? []);

const miscounted = BUILTINS.flatMap((builtin) =>
  wrongCountsOf(builtin).map((count) =>
    unlessRaised(`${builtin.name} with ${count}`, callWith(builtin.name, count), ["argument"]),
  ),
);

/** A command cannot declare its extra builtins, so these are only names that no language would add. */
const INTERNAL = [...BUILTINS.map(({ name }) => `__${name}`), "__pop_update", "constructor", "__proto__", "toString"];

export default cases("CAP-AT-20", [
  survey(
    { name: "call/each-builtin", clause: "every-builtin-is-callable", twin },
    { stdout: true },
    examples.map(({ script }) => script),
    examples.map(({ stdout }) => stdout).join(""),
  ),
  survey({ name: "call/each-wrong-count", clause: "builtin-arity-is-the-catalogs", twin }, COMMAND_GRANTS, miscounted),
  survey(
    { name: "internal-names", clause: "nothing-else-is-callable", twin },
    COMMAND_GRANTS,
    INTERNAL.map((name) => unlessRaised(name, `${name}("f")`, ["name"])),
  ),
]);
