/** Refuses the keys of a target that fit its schema, and that a run would still pass over without a word. */
import { LATER_SPEC } from "../../adapter/names.ts";
import { CannotRun } from "../../harness/errors.ts";
import type { DefinedTarget } from "./target.ts";

export async function checkKeysTakeEffect({ definition, folder }: DefinedTarget, name: string): Promise<void> {
  const { embedding, cli, acl, core, documents, spec } = definition;
  const mistake = (key: string, cause: string): CannotRun => new CannotRun(`${name}: ${key}: ${cause}`);
  if (!embedding && !cli && (core || documents || spec)) {
    throw mistake(
      core ? "core" : spec ? "spec" : "documents",
      "it is for a Tsumugi engine, and the target is only an MCP server",
    );
  }
  if (spec === LATER_SPEC && (cli?.release === "n-1" || cli?.otherRelease)) {
    throw mistake(cli.otherRelease ? "cli.otherRelease" : "cli.release", `revision ${spec} has no release N-1`);
  }

  const tools = (acl?.tools ?? []).map(({ name, form }) => (form ? `${name} (${form})` : name));
  const repeated = tools.find((tool, index) => tools.indexOf(tool) < index);
  if (repeated) throw mistake("acl.tools", `${repeated} has two rows: tell them apart by \`form\``);

  if (acl?.profile || acl?.tools) {
    const { describeMistakes, mistakesIn } = await import("../../harness/drivers/mcp/mistakes.ts");
    const mistakes = mistakesIn(acl);
    if (mistakes.length > 0) throw new CannotRun(`${name}: ${describeMistakes(mistakes)}`);
  }

  for (const [key, part] of Object.entries({ embedding, cli, acl, ...acl?.variants })) {
    const variables = Object.keys((part as { env?: object } | undefined)?.env ?? {});
    if (variables.some((variable) => !/^[^=\0]+$/.test(variable)))
      throw mistake(`${key}.env`, "a name is empty or holds =");
  }

  // A case already fails for a lone glob that matches nothing.
  for (const pattern of documents && documents.length > 1 ? documents : []) {
    const { glob } = await import("tinyglobby");
    const idle = !pattern.startsWith("!") && (await glob(pattern, { cwd: folder })).length === 0;
    if (idle) throw mistake("documents", `nothing matches ${pattern}`);
  }
}
