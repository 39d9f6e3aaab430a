/** The list of messages at the end of docs/protocol.md, written from the protocol's JSON Schema. */
import { HOST_METHODS } from "../adapter/host.ts";
import { STEPS } from "../adapter/steps.ts";
import type { JsonSchema as Schema } from "./definitions.ts";

const MARKER = "<!-- `npm run schemas` writes the rest of this page. -->";
const LINE_WIDTH = 100;

function indented(text: string): string {
  return text.replace(/^/gm, "  ");
}

function fits(text: string): boolean {
  return text.length <= LINE_WIDTH && !text.includes("\n");
}

function commented(text: string, description: string | undefined): string {
  return description ? `// ${description}\n${text}` : text;
}

function objectNotation({ properties = {}, required = [] }: Schema): string {
  const fields = Object.entries(properties as Record<string, Schema>).map(([name, field]) =>
    commented(`${name}${required.includes(name) ? "" : "?"}: ${notation(field)}`, field.description),
  );
  const line = fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
  return fits(line) ? line : `{\n${indented(fields.join(",\n"))}\n}`;
}

function unionNotation(options: [text: string, description?: string][]): string {
  const line = options.map(([text]) => text).join(" | ");
  if (!line.includes("{") || (fits(line) && options.every(([, description]) => !description))) return line;
  return `\n${indented(options.map(([text, description]) => commented(`| ${text}`, description)).join("\n"))}`;
}

/** A schema as a TypeScript type. */
function notation(schema: Schema): string {
  const options = schema.oneOf ?? schema.anyOf;
  const inner = (part: unknown): string => notation(part as Schema);
  if (schema.$ref) return schema.$ref.replace("#/$defs/", "");
  if (options) return unionNotation(options.map((option) => [notation(option), option.description]));
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return unionNotation(schema.enum.map((name) => [JSON.stringify(name)]));
  if (schema.type === "array") return `Array<${inner(schema.items)}>`;
  if (schema.propertyNames)
    return `{ [key in ${inner(schema.propertyNames)}]?: ${inner(schema.additionalProperties)} }`;
  return schema.type === "object" ? objectNotation(schema) : [schema.type ?? "unknown"].flat().join(" | ");
}

function block(entries: string[]): string {
  return `\`\`\`ts\n${entries.join("\n\n").replace(/ +$/gm, "")}\n\`\`\``;
}

/** The page, with all that follows its marker written anew. */
export function withMessages(page: string, protocol: Schema): string {
  const definitions = protocol.$defs as Record<string, Schema>;
  const definition = (name: string): Schema => definitions[name] as Schema;
  const method = (name: string, result: Schema, prefix = ""): string => {
    const params = definition(`${name}.params`);
    const description = prefix + (params.description ?? result.description ?? "");
    return commented(`${name}(${notation(params)}): ${notation(result)}`, description);
  };
  const steps = Object.entries(STEPS).map(([name, { phase }]) =>
    method(name, definition(`${name}.result`), `Phase ${phase}. `),
  );
  const hostMethods = Object.keys(HOST_METHODS).map((name) =>
    method(name, definition(`${name}.result`).oneOf?.[0]?.properties?.value as Schema),
  );
  const types = Object.entries(definitions)
    .filter(([name]) => !name.includes("."))
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .map(([name, type]) => commented(`type ${name} = ${notation(type)}`, type.description));
  const sections = [
    ["### Steps", block([method("handshake", definition("handshake.result")), ...steps])],
    ["### Host methods", "The type after each is the `value` of an `ok` reply.", block(hostMethods)],
    ["### Types", block(types)],
  ];
  return `${[page.slice(0, page.indexOf(MARKER)) + MARKER, ...sections.flat()].join("\n\n")}\n`;
}
