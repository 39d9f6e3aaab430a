/** The published JSON Schemas, made from the same definitions as the types. `npm run schemas` writes them. */
import { z } from "zod";
import { HOST_METHODS, hostReplySchema } from "../adapter/host.ts";
import { STEPS } from "../adapter/steps.ts";
import { Target } from "../adapter/target/index.ts";
import { HANDSHAKE } from "../adapter/wire/handshake.ts";
import { PROTOCOL_VERSION } from "../adapter/wire/protocol.ts";
import { Results } from "../reports/results.ts";
import { ScriptTable } from "../runner/input/tables.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

function message(): z.ZodType {
  const hostMethods = Object.entries(HOST_METHODS).map(
    ([name, { params, value }]) => [name, { params, result: hostReplySchema(value) }] as const,
  );
  const methods = [["handshake", HANDSHAKE] as const, ...Object.entries(STEPS), ...hostMethods];
  const named = (schema: z.ZodType, id: string): z.ZodType => schema.meta({ id, description: schema.description });
  const envelope = { jsonrpc: z.literal("2.0"), id: z.union([z.int(), z.string()]) };
  const requests = methods.map(([name, { params }]) =>
    z.object({ ...envelope, method: z.literal(name), params: named(params, `${name}.params`) }),
  );
  const result = z.union(methods.map(([name, method]) => named(method.result, `${name}.result`)));
  const error = z.object({ code: z.int(), message: z.string(), data: z.unknown().optional() });
  return z
    .union([...requests, z.object({ ...envelope, result }), z.object({ ...envelope, error })])
    .describe("One line on the channel. Under $defs, each method has METHOD.params and METHOD.result.");
}

function toJsonSchema(title: string, schema: z.ZodType): JsonSchema {
  const generated = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    // What only a module can hold, a function or an adapter object, comes out as `{}`, which would allow anything.
    override({ jsonSchema }) {
      jsonSchema.anyOf &&= jsonSchema.anyOf.filter((option) => Object.keys(option).length > 0);
    },
  });
  return JSON.parse(JSON.stringify({ $schema: generated.$schema, title, ...generated }));
}

/** Each schema by its file's name. */
export function schemas(): Record<`${"protocol" | "target" | "results" | "cases"}.json`, JsonSchema> {
  const table = ScriptTable.meta({ id: "Table" });
  return {
    "protocol.json": toJsonSchema(`capconf wire protocol, version ${PROTOCOL_VERSION}`, message()),
    "target.json": toJsonSchema("capconf target file", Target),
    "results.json": toJsonSchema("capconf results", Results),
    "cases.json": toJsonSchema("capconf case tables", z.union([table, z.array(table)])),
  };
}
