/** Arguments that a tool does have, beside its scopes. Only those that select a form may change its demand. */

import { isDeepStrictEqual } from "node:util";
import { TOOLS } from "../../../harness/catalog/tools.ts";
import { asObject } from "../../../harness/drivers/mcp/json.ts";
import type { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectUnanswered } from "../../../harness/models/acl/judge.ts";
import type { Arguments } from "../../../harness/models/acl/model.ts";
import { meaningOf } from "../../../harness/models/isolation/slots.ts";

/** The usual names of a switch that asks what a call would do. */
export const PREVIEWS = ["dry_run", "dryRun", "preview", "simulate", "validate_only"];

const WORD = "unheard_of";

export function choicesOf(schema: unknown): unknown[] {
  const { type, enum: listed } = asObject(schema);
  if (Array.isArray(listed)) return listed;
  return type === "boolean" ? [true, false] : [];
}

/** The published schema of each argument that the kit may give a value of its own. */
export async function optionsOf({ server, tool }: ToolFixture): Promise<Arguments> {
  const { name, needs, fixed } = tool;
  if (fixed === true) return {};
  const properties = asObject((await server.tools()).find((each) => each.name === name)?.inputSchema.properties);
  const held = [...Object.keys(needs), ...(fixed || [])];
  return Object.fromEntries(Object.entries(properties).filter(([argument]) => !held.includes(argument)));
}

/** A guard may look at the first item of a list, the last, all of them or their number. */
function listsLike(given: unknown[], items: unknown): unknown[][] {
  const stranger = choicesOf(items).find((choice) => !given.includes(choice)) ?? WORD;
  if (given.length === 0) return [[], [stranger]];
  return [[], [stranger], [...given, stranger], [stranger, ...given], [...given, ...given]];
}

/** None for a path or an address, which could lead outside the store. */
function valuesFor(argument: string, schema: Arguments, given: unknown): unknown[] {
  const choices = choicesOf(schema);
  if (choices.length > 0) return choices;
  const name = argument.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  if (meaningOf({ name, about: String(schema.description ?? ""), schema: { ...schema, type: "string" } })) return [];
  if (schema.type === "array") return listsLike(Array.isArray(given) ? given : [], schema.items);
  if (schema.type === "string") return ["", WORD];
  return schema.type === "integer" || schema.type === "number" ? [0, 1] : [];
}

/** Each changes one argument of the row's call. */
async function variations(fixture: ToolFixture): Promise<Arguments[]> {
  const { session, tool } = fixture;
  const forms = session.tools.filter(({ name }) => name === tool.name);
  const selectsForm = (argument: string): boolean =>
    forms.some((form) => !isDeepStrictEqual(form.arguments?.[argument], tool.arguments?.[argument]));
  const given = fixture.arguments();
  return Object.entries(await optionsOf(fixture))
    .filter(([argument]) => !selectsForm(argument))
    .flatMap(([argument, schema]) =>
      valuesFor(argument, asObject(schema), given[argument])
        .filter((value) => value !== given[argument])
        .map((value) => ({ [argument]: value })),
    );
}

/**
 * `client` may not make the row's call, and no option lets it. The design lists all that its own tools' demands depend
 * on. Another tool may let a reader preview a write, so there the caller's check for an effect is the only one.
 */
export async function expectNoOptionHelps(fixture: ToolFixture, client: string): Promise<void> {
  for (const changes of await variations(fixture)) {
    if (TOOLS.includes(fixture.tool)) await expectUnanswered(fixture, client, changes);
    else await fixture.call(client, changes);
  }
}
