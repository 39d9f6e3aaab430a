import type { ArityRange } from "../runtime/arity.ts";
import { BUILTINS } from "./catalog.ts";

function arityText({ min, max }: ArityRange): string {
  if (max === Infinity) return `${min} or more`;
  return min === max ? `${min}` : `${min} to ${max}`;
}

/** The text of BUILTINS.md. */
export function builtinsMarkdown(): string {
  const rows = Array.from(
    BUILTINS.values(),
    ({ name, arity, needs = "nothing", summary }) => `| \`${name}\` | ${arityText(arity)} | ${needs} | ${summary} |`,
  );
  return `# Builtins of the reference engine

Generated from \`builtins/catalog.ts\`. To refresh it, run \`npx vitest run tests/engine/documents.test.ts --update\`.

A call without the authority that it needs is a \`capability\` error, or \`sandbox\` for a file, and reaches no adapter.
Inside a granted mount, a path that is not found gives null or false. Any other failure of an adapter is a \`host\`
error, or \`io\` for \`print\`. A wrong number of arguments is an \`argument\` error, and a wrong type \`builtin_type\`.

| Name | Arguments | Needs | Result |
|---|---|---|---|
${rows.join("\n")}
`;
}
