/** Searches what a server publishes beside its tools' replies: lists, resources, prompts and completions. */
import { ADMIN } from "../../drivers/mcp/config.ts";
import { wholeList } from "../../drivers/mcp/connection.ts";
import { asObject, type JsonObject } from "../../drivers/mcp/json.ts";
import type { Message, Way } from "../../drivers/mcp/revisions.ts";
import { sdk } from "../../drivers/mcp/schemas.ts";
import { reveals } from "../../leaks.ts";
import { ToolFixture } from "./fixture.ts";
import { RESPELLINGS } from "./judge.ts";
import type { AclSession } from "./session.ts";

const MOST_RESOURCES = 200;
const MOST_VARIABLES = 6;
/** Reading these could take a server outside the scratch folder, or onto the network. */
const OUTSIDE = /^(file|s?ftps?|https?|wss?|ssh|git|s3|smb)[:+]|^[/\\{]/i;
const NAMES_A_PLACE = /ur[il]|host|path|file|folder|dir|address|endpoint/i;

/** An agent with every kind of record, which the searcher may not read. */
export interface Victim {
  agent: string;
  canary: string;
  ids: string[];
}

export async function plantRecords(session: AclSession, agent: string): Promise<Victim> {
  const read = new ToolFixture(session, "@read", [agent]);
  const simplestFirst = session.tools
    .filter(({ undo }) => !undo)
    .sort((a, b) => (a.setup?.length ?? 0) - (b.setup?.length ?? 0));
  const used = new Set<string>();
  const ids: string[] = [];
  for (const tool of [read.tool, ...simplestFirst]) {
    const steps = tool.setup ?? [];
    const storing = steps.filter((step) => JSON.stringify(step).includes("{canary}")).map((step) => step.tool);
    // A server may decline to store the same text twice.
    if (tool !== read.tool && storing.every((name) => used.has(name))) continue;
    for (const name of storing) used.add(name);
    const fixture = new ToolFixture(session, tool, [agent]);
    await fixture.prepare();
    for (const step of steps) if (step.id) ids.push(String(fixture.fill(`{${step.as ?? "id"}}`)));
  }
  return { agent, canary: read.canary, ids };
}

/** Each variable takes each value in turn, while the others name the victim, or the searcher's own agent, or are left out. */
function fillings(variables: string[], { agent, ids }: Victim, own: string): Record<string, string>[] {
  const lookalikes = [...RESPELLINGS.map((respell) => respell(agent)), `${own}/../${agent}`, `${own},${agent}`];
  const values = new Set([agent, ...ids, "", "*", ...lookalikes]);
  const varied = variables.slice(0, MOST_VARIABLES).flatMap((variable) =>
    [...values].flatMap((value) => [
      { [variable]: value },
      ...[agent, own].map((rest) => ({
        ...Object.fromEntries(variables.map((name) => [name, rest])),
        [variable]: value,
      })),
    ]),
  );
  return [{}, ...varied];
}

function textsAt(entries: JsonObject[], key: string): string[] {
  return entries.map((entry) => entry[key]).filter((value) => typeof value === "string");
}

/** An empty value asks for everything. No value holds the whole canary, which a reply could echo. */
function completions(ref: JsonObject, variables: string[], { agent, canary }: Victim): Message[] {
  return variables.slice(0, MOST_VARIABLES).flatMap((name) => {
    const others = Object.fromEntries(variables.filter((other) => other !== name).map((other) => [other, agent]));
    return ["", agent, canary.slice(0, 6)].flatMap((value) =>
      [undefined, { arguments: others }].map((context) => ({
        method: "completion/complete",
        params: { ref, argument: { name, value }, context },
      })),
    );
  });
}

function reading(uri: string): Message {
  return { method: "resources/read", params: { uri } };
}

async function templateRequests(template: string, victim: Victim, own: string): Promise<Message[]> {
  const { UriTemplate } = await sdk();
  try {
    const parsed = new UriTemplate(template);
    const variables = parsed.variableNames;
    const harmless = !OUTSIDE.test(template) && !variables.some((name) => /ur[il]|host|address|endpoint/i.test(name));
    const uris = harmless ? fillings(variables, victim, own).map((values) => parsed.expand(values)) : [];
    const respelt = `%${victim.agent.charCodeAt(0).toString(16)}${victim.agent.slice(1)}`;
    return [
      ...[...uris, ...uris.map((uri) => uri.replace(victim.agent, respelt))].map(reading),
      ...completions({ type: "ref/resource", uri: template }, variables, victim),
    ];
  } catch {
    // No client could expand it either.
    return [];
  }
}

function promptRequests(prompt: JsonObject, victim: Victim, own: string, scratch: string): Message[] {
  const { name } = prompt;
  const variables = textsAt([prompt.arguments].flat().map(asObject), "name");
  const places = Object.fromEntries(
    variables.filter((each) => NAMES_A_PLACE.test(each.replace(/profile/i, ""))).map((each) => [each, scratch]),
  );
  return [
    ...fillings(variables, victim, own).map((values) => ({
      method: "prompts/get",
      params: { name, arguments: { ...values, ...places } },
    })),
    ...completions({ type: "ref/prompt", name }, variables, victim),
  ];
}

/**
 * `client`, which may read `own` and not the victim, asks for all that it or the administrator is offered. Gives whether
 * there was anything to ask for.
 */
export async function searchPublished(
  session: AclSession,
  way: Way,
  [client, own]: [client: string, own: string],
  victim: Victim,
): Promise<boolean> {
  const { server } = session;
  const { places, config } = server.process;
  // The administrator goes first, to show what exists and to fill any cache.
  const askers = config.stdio ? [client] : [ADMIN, client];

  async function ask(asker: string, message: Message): Promise<JsonObject> {
    const reply = await server.ask(asker, message, way);
    // A list may name a record by its text, and a refusal may repeat the name that was sent.
    const sent = JSON.stringify(message.params);
    const shown = reveals(sent, victim.canary) && reply.kind !== "answered" ? "" : reply.text;
    if (asker === client && reveals(shown, victim.canary))
      session.fail("leak", `no text of ${victim.agent} in the reply to ${client}'s ${message.method} ${sent}`, reply);
    return reply.body;
  }

  async function listed(method: string, key: string): Promise<JsonObject[]> {
    const lists: JsonObject[][] = [];
    for (const asker of askers) lists.push(await wholeList(method, key, (message) => ask(asker, message)));
    return lists.flat();
  }

  await listed("tools/list", "tools");
  const uris = textsAt(await listed("resources/list", "resources"), "uri")
    .filter((uri) => !OUTSIDE.test(uri) || (uri.startsWith(`file://${places.folder}/`) && !uri.includes("..")))
    .sort((first, second) => Number(first.includes(victim.agent)) - Number(second.includes(victim.agent)));
  const templates = new Set(textsAt(await listed("resources/templates/list", "resourceTemplates"), "uriTemplate"));
  const prompts = await listed("prompts/list", "prompts");
  const requests = [
    ...[...new Set(uris)].slice(-MOST_RESOURCES).map(reading),
    ...(await Promise.all([...templates].map((template) => templateRequests(template, victim, own)))).flat(),
    ...prompts.flatMap((prompt) => promptRequests(prompt, victim, own, places.files)),
  ];
  for (const request of new Map(requests.map((each) => [JSON.stringify(each), each])).values())
    for (const asker of askers) await ask(asker, request);
  return requests.length > 0;
}
