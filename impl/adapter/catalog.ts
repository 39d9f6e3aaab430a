/** The three views of the `catalog` step. */
import type { CatalogEntry, StepResult } from "../../adapter/index.ts";
import { builtinsMarkdown } from "../builtins/documentation.ts";
import type { CallableCatalog, NamedCallable } from "../runtime/callables.ts";

const DOCUMENTED_ROW = /^\| `(\w+)` \| (\d+)(?: to (\d+)|( or more))? \| (.+?) \|/gm;

function entryOf(callable: NamedCallable): CatalogEntry {
  const { origin } = callable;
  const { name, arity, needs } =
    callable.origin === "builtin"
      ? callable.builtin
      : { name: callable.registered.descriptor.name, arity: callable.registered.arity, needs: "HostFunction" };
  const maxArity = arity.max === Infinity ? null : arity.max;
  return { name, origin, minArity: arity.min, maxArity, metadata: needs ?? "nothing" };
}

function documentedEntries(markdown: string): CatalogEntry[] {
  return Array.from(markdown.matchAll(DOCUMENTED_ROW), ([, name = "", min, max = min, unbounded, metadata]) => ({
    name,
    origin: "builtin",
    minArity: Number(min),
    maxArity: unbounded ? null : Number(max),
    metadata,
  }));
}

export function catalogViews(catalog: CallableCatalog): StepResult<"catalog"> {
  const registry = catalog.entries().map(entryOf);
  const backend = registry.flatMap(({ name }) => catalog.resolve(name) ?? []).map(entryOf);
  return { registry, backend, documented: documentedEntries(builtinsMarkdown()) };
}
