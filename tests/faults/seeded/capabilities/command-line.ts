/** Faults of the engine that a binary alone must give away too. */
import adapters from "./adapters.ts";
import authority from "./authority.ts";
import callables from "./callables.ts";

const SHOWN = [
  "denial-is-terminal",
  "denied-env-is-null",
  "denied-now-is-zero",
  "empty-env-value-is-null",
  "missing-key-falls-back-on-the-process",
  "vm-does-not-know-format_time",
  "vm-ignores-a-surplus-argument",
  "internal-names-are-callable",
];

export default [...adapters, ...authority, ...callables]
  .filter(({ name }) => SHOWN.includes(name))
  .map((fault) => ({ ...fault, name: `${fault.name}-through-the-command`, surface: "cli" }));
