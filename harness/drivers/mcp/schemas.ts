/** The schemas that a server publishes, which may be of any dialect, or no schemas at all. */
import type { Tool } from "@modelcontextprotocol/client";
import { asObject, type JsonObject } from "./json.ts";

/** Gives each tool the outline that the protocol promises. An entry with no name cannot be called, so it is no tool. */
export function toolsIn(entries: JsonObject[]): Tool[] {
  return entries.flatMap(({ name, description, inputSchema, annotations }) => {
    if (typeof name !== "string") return [];
    const { properties, required, ...rest } = asObject(inputSchema);
    const outline = {
      type: "object",
      properties: asObject(properties),
      required: Array.isArray(required) ? required.filter((each) => typeof each === "string") : [],
    };
    return {
      name,
      description: typeof description === "string" ? description : undefined,
      inputSchema: { ...rest, ...outline },
      annotations: Object.fromEntries(Object.entries(asObject(annotations)).filter(([, value]) => value !== null)),
    } as Tool;
  });
}

let library: Promise<typeof import("./sdk.ts")> | undefined;

/** Few runs need it. Under a TypeScript loader every `import()` is a round trip to another thread, so it is made once. */
export function sdk(): NonNullable<typeof library> {
  library ??= import("./sdk.ts");
  return library;
}

/** Undefined if the schema cannot be compiled. */
async function rejects(schema: JsonObject, value: unknown): Promise<boolean | undefined> {
  const { fromJsonSchema } = await sdk();
  try {
    return (await fromJsonSchema(schema)["~standard"].validate(value)).issues !== undefined;
  } catch {
    return undefined;
  }
}

/** Of a schema that cannot be compiled whole, each part that can is applied. */
export async function schemaRejects({ inputSchema }: Tool, args: JsonObject): Promise<boolean> {
  // The validator remembers a schema by its `$id`, which two tools may share.
  const { $id, ...schema } = inputSchema;
  const whole = await rejects(schema, args);
  if (whole !== undefined) return whole;
  const { required, properties, $defs, definitions } = schema;
  const parts = Object.entries(asObject(properties)).map(([name, part]) => ({
    $defs,
    definitions,
    properties: { [name]: part },
  }));
  return (await Promise.all([{ required }, ...parts].map((part) => rejects(part, args)))).includes(true);
}
