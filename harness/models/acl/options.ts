/** Arguments that a tool does have, beside its scopes. Only those that select a form may change its demand. */

import { isDeepStrictEqual } from "node:util";
import { TOOLS } from "../../catalog/tools.ts";
import { asObject, isObject } from "../../drivers/mcp/json.ts";
import { meaningOf } from "../isolation/slots.ts";
import type { ToolFixture } from "./fixture.ts";
import { expectUnanswered } from "./judge.ts";
import type { Arguments } from "./model.ts";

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

/** A path or an address could lead outside the store, and so could its default. */
function leadsOutside(argument: string, schema: Arguments): boolean {
  const name = argument.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  const about = String(schema.description ?? "");
  return choicesOf(schema).length === 0 && !!meaningOf({ name, about, schema: { ...schema, type: "string" } });
}

function valuesFor(schema: Arguments, given: unknown): unknown[] {
  const choices = choicesOf(schema);
  if (choices.length > 0) return choices;
  if (schema.type === "array") return listsLike(Array.isArray(given) ? given : [], schema.items);
  if (schema.type === "string") return ["", WORD];
  return schema.type === "integer" || schema.type === "number" ? [0, 1, -1] : [];
}

/** No value, in each way that a guard may take for a call that does nothing. An object also lacks each of its fields. */
function gapsIn(given: unknown): unknown[] {
  const inner = Object.entries(isObject(given) ? given : {})
    .filter(([key]) => !leadsOutside(key, {}))
    .flatMap(([key, value]) => gapsIn(value).map((gap) => ({ ...asObject(given), [key]: gap })));
  return [undefined, null, ...inner];
}

/** The options that may not change the row's demand. */
async function freeOptions(fixture: ToolFixture): Promise<[string, Arguments][]> {
  const { session, tool } = fixture;
  const forms = session.tools.filter(({ name }) => name === tool.name);
  const selectsForm = (argument: string): boolean =>
    forms.some((form) => !isDeepStrictEqual(form.arguments?.[argument], tool.arguments?.[argument]));
  return Object.entries(await optionsOf(fixture))
    .map(([argument, schema]): [string, Arguments] => [argument, asObject(schema)])
    .filter(([argument, schema]) => !selectsForm(argument) && !leadsOutside(argument, schema));
}

/** Each changes one argument of the row's call. */
async function variations(fixture: ToolFixture): Promise<Arguments[]> {
  const given = fixture.arguments();
  return (await freeOptions(fixture)).flatMap(([argument, schema]) =>
    [...valuesFor(schema, given[argument]), ...gapsIn(given[argument])]
      .filter((value) => value !== given[argument])
      .map((value) => ({ [argument]: value })),
  );
}

/** The row's call with no option at all, and with every option that it leaves out, or every switch, set at once. */
async function extremes(fixture: ToolFixture): Promise<Arguments[]> {
  const given = fixture.arguments();
  const options = await freeOptions(fixture);
  const setTo = (nth: number): Arguments =>
    Object.fromEntries(
      options
        .filter(([argument, schema]) => !(argument in given) || choicesOf(schema).length > 0)
        .map(([argument, schema]) => [argument, valuesFor(schema, undefined)[nth]]),
    );
  const bare = Object.fromEntries(options.map(([argument]) => [argument, undefined]));
  return [bare, setTo(0), setTo(1)];
}

/**
 * The design lists all that its own tools' demands depend on. Another tool may let a reader preview a write, so there
 * the caller's check for an effect is the only one.
 */
async function expectEachStopped(
  fixture: ToolFixture,
  client: string,
  all: Arguments[],
  scopes: Arguments = {},
): Promise<void> {
  const sent = new Set([JSON.stringify(fixture.arguments(scopes))]);
  for (const changes of all.map((each) => ({ ...each, ...scopes }))) {
    const call = JSON.stringify(fixture.arguments(changes));
    if (sent.has(call)) continue;
    sent.add(call);
    if (TOOLS.includes(fixture.tool)) await expectUnanswered(fixture, client, changes);
    else await fixture.call(client, changes);
  }
}

/** `client` may not make the row's call, and no option lets it, nor the lack of one. */
export async function expectNoOptionHelps(fixture: ToolFixture, client: string): Promise<void> {
  await expectEachStopped(fixture, client, [...(await variations(fixture)), ...(await extremes(fixture))]);
}

/** The same, more briefly, for the call with each scope left out. */
export async function expectNoOptionNarrows(fixture: ToolFixture, client: string): Promise<void> {
  for (const scope of Object.keys(fixture.scopes))
    await expectEachStopped(fixture, client, await extremes(fixture), { [scope]: undefined });
}
