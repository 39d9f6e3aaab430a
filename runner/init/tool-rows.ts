/** Guesses a row of the tool table from what a server publishes. Every row is a draft, which the kit does not call. */
import type { Tool } from "@modelcontextprotocol/client";
import type { AclTool } from "../../adapter/target/acl.ts";
import { snakeCase } from "./text.ts";

type Step = NonNullable<AclTool["setup"]>[number];
type Values = NonNullable<AclTool["arguments"]>;
type Schema = { type?: unknown; enum?: Values[string][]; items?: Schema; minimum?: number } | undefined;

/** What owners are called, the likeliest first. */
const OWNERS = "tenant agent workspace org namespace owner account team customer user project".split(" ");
const READS = /^(get|list|search|find|read|show|fetch|query|view|count)$/;
const EDITS = /^(update|edit|change|rename|patch)$/;
const CREATES = /^(create|add|save|store|new|put|post|write|insert|set)$/;

const wordsOf = (name: string): string[] => snakeCase(name).split(/[_-]/).filter(Boolean);
const singular = (word = ""): string => word.replace(/ies$/, "y").replace(/s$/, "");
const verbOf = ({ name }: Tool): string => wordsOf(name).find((word) => READS.test(word) || CREATES.test(word)) ?? "";
const nounOf = (tool: Tool): string => singular(wordsOf(tool.name).findLast((word) => word !== verbOf(tool)));
const propertiesOf = (schema?: Record<string, unknown>): Record<string, Schema> => ({
  ...(schema?.properties as object),
});
const isId = (name: string): boolean => /^ids?$/.test(wordsOf(name).at(-1) ?? "");
const onlyReads = (tool: Tool): boolean => tool.annotations?.readOnlyHint ?? READS.test(verbOf(tool));

function sampleOf(name: string, schema: Schema, text: string): Values[string] {
  if (schema?.enum) return schema.enum[0] ?? null;
  if (schema?.type === "array") return [sampleOf(name, schema.items, text)];
  if (isId(name)) return "{id}";
  const samples: Values = { integer: schema?.minimum ?? 1, number: schema?.minimum ?? 1, boolean: false, object: {} };
  return samples[String(schema?.type)] ?? text;
}

class Drafter {
  readonly #tools: Tool[];
  readonly #owner: string;

  constructor(tools: Tool[]) {
    const uses = (word: string): number => tools.filter((tool) => scopesNamed(word, tool).length > 0).length;
    this.#tools = tools;
    this.#owner = OWNERS.reduce((best, word) => (uses(word) > uses(best) ? word : best));
  }

  #scopes(tool: Tool): string[] {
    return scopesNamed(this.#owner, tool);
  }

  #required(tool: Tool): string[] {
    const required = (tool.inputSchema.required ?? []).filter((name) => !this.#scopes(tool).includes(name));
    if (!wordsOf(tool.name).some((word) => EDITS.test(word)) || !required.every(isId)) return required;
    // An edit whose fields are all optional changes nothing without one.
    const texts = Object.entries(propertiesOf(tool.inputSchema)).filter(
      ([name, schema]) =>
        !isId(name) && !this.#scopes(tool).includes(name) && JSON.stringify(schema).includes('"string"'),
    );
    return [...required, ...texts.slice(0, 1).map(([name]) => name)];
  }

  #arguments(tool: Tool, text: string): Values {
    const properties = propertiesOf(tool.inputSchema);
    return Object.fromEntries(this.#required(tool).map((name) => [name, sampleOf(name, properties[name], text)]));
  }

  #call(tool: Tool, text: string, agent = "{agent}"): Step {
    return { tool: tool.name, arguments: { [this.#scopes(tool)[0] ?? ""]: agent, ...this.#arguments(tool, text) } };
  }

  /** The tool of one scope that passes the test, about this noun if there is one. */
  #about(noun: string, test: (tool: Tool) => boolean): Tool | undefined {
    const fitting = this.#tools.filter((tool) => this.#scopes(tool).length === 1 && test(tool));
    return fitting.find((tool) => nounOf(tool) === noun) ?? fitting[0];
  }

  /** The calls that make the record whose ID the tool takes. */
  #referenced(tool: Tool, seen: Tool[]): Step[] {
    const name = this.#required(tool).find(isId);
    return name ? this.#making(singular(wordsOf(name).at(-2)) || nounOf(tool), seen, name) : [];
  }

  #making(noun: string, seen: Tool[], idName?: string): Step[] {
    const maker = this.#about(noun, (tool) => !onlyReads(tool) && CREATES.test(verbOf(tool)) && !seen.includes(tool));
    if (!maker) return [];
    const id = idName && (Object.keys(propertiesOf(maker.outputSchema)).find(isId) ?? singular(idName));
    return [...this.#referenced(maker, [...seen, maker]), { ...this.#call(maker, "{canary}"), ...(id && { id }) }];
  }

  rowOf(tool: Tool): AclTool {
    const [first, second] = this.#scopes(tool);
    const reads = onlyReads(tool);
    const level = reads ? "read" : "read-write";
    const args = this.#arguments(tool, reads ? "canary" : `written by ${tool.name}`);
    const row: AclTool = { name: tool.name, draft: true, needs: reads ? {} : { "*": level } };
    if (Object.keys(args).length > 0) row.arguments = args;
    if (!first) return row;

    row.needs = second ? { [first]: "read", [second]: level } : { [first]: level };
    const referenced = this.#referenced(tool, [tool]);
    const needsData = referenced.length === 0 && (reads || !CREATES.test(verbOf(tool)));
    const setup = needsData ? this.#making(nounOf(tool), [tool]) : referenced;
    if (setup.length > 0) row.setup = setup;
    if (reads) return { ...row, shows: "{canary}" };
    const list = this.#about(nounOf(tool), (each) => onlyReads(each) && this.#required(each).length === 0);
    const agents = second ? ["{agent}", "{target}"] : ["{agent}"];
    return list ? { ...row, witness: agents.map((agent) => this.#call(list, "canary", agent)) } : row;
  }
}

/** At most two, the source first. */
function scopesNamed(owner: string, tool: Tool): string[] {
  const isTarget = (name: string): number =>
    Number(wordsOf(name).some((word) => /^(to|target|dest\w*|dst)$/.test(word)));
  return Object.keys(propertiesOf(tool.inputSchema))
    .filter((name) => wordsOf(name).some((word) => word.startsWith(owner)))
    .sort((first, second) => isTarget(first) - isTarget(second))
    .slice(0, 2);
}

/** A tool whose name a row cannot hold gets none. */
export function draftRows(tools: Tool[]): AclTool[] {
  const drafter = new Drafter(tools);
  return tools.filter(({ name }) => /^[\w.-]+$/.test(name)).map((tool) => drafter.rowOf(tool));
}
