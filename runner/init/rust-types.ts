/** Writes the contract's schemas as Rust declarations, in the macros of the starter's `json.rs`. */
import * as z from "zod";
import * as contract from "../../adapter/index.ts";
import { comment, pascalCase, snakeCase } from "./text.ts";

const SCALARS: Record<string, string> = {
  U64: "u64",
  I64: "i64",
  U128: "u128",
  Sha256: "[u8; 32]",
  Bytes: "Vec<u8>",
  Count: "usize",
  Handle: "String",
};
const KEYWORDS = new Set(["type", "fn", "final", "match", "move", "ref", "loop", "yield", "in", "mod", "use"]);

/** Copies made by `describe` and `meta` share their definition, so it tells which schemas are one type. */
function identity(schema: z.ZodType): unknown {
  return schema instanceof z.ZodEnum ? schema.options.join() : schema.def;
}

/** The names that the contract itself gives: its exported schemas, and `BACKENDS` as `Backend`. */
function exportedNames(): Map<unknown, string> {
  const names = new Map<unknown, string>();
  for (const [name, value] of Object.entries(contract)) {
    if (value instanceof z.ZodType) names.set(identity(value), name);
    if (Array.isArray(value))
      names.set(value.join(), pascalCase(name.toLowerCase()).replace(/ies$/, "y").replace(/s$/, ""));
  }
  return names;
}

function docs(schema: z.ZodType, indent: number): string {
  return comment(schema.description, `${" ".repeat(indent)}/// `);
}

/** Where a loose object holds the fields that the contract does not name. It comes first, so that it replaces none. */
function extraField(schema: z.ZodType, indent: number): string {
  if (!(schema instanceof z.ZodObject && schema.def.catchall)) return "";
  const lines = [
    "/// Whatever else the engine attaches. The kit searches it for secrets.",
    'extra: BTreeMap<String, Json> = "..",',
  ];
  return lines.map((line) => `${" ".repeat(indent)}${line}\n`).join("");
}

export class RustTypes {
  readonly declarations: string[] = [];
  readonly #exported = exportedNames();
  readonly #declared = new Map<unknown, string>();

  /** Declares the schema under this name, by an alias if it has another. */
  named(schema: z.ZodType, name: string): string {
    const type = this.typeOf(schema, name);
    if (type !== name) this.declarations.push(`pub type ${name} = ${type};`);
    return name;
  }

  /** The Rust type of a schema. `hint` names it if it needs declaring and has no name of its own. */
  typeOf(schema: z.ZodType, hint: string): string {
    const key = identity(schema);
    const name = this.#exported.get(key) ?? schema.meta()?.id ?? hint;
    const known = SCALARS[name] ?? this.#declared.get(key);
    if (known) return known;
    const inner = (part: unknown): string => this.typeOf(part as z.ZodType, hint);
    if (schema instanceof z.ZodString) return "String";
    if (schema instanceof z.ZodBoolean) return "bool";
    if (schema instanceof z.ZodNumber) return "i32";
    if (schema instanceof z.ZodUnknown) return "Json";
    if (schema instanceof z.ZodArray) return `Vec<${inner(schema.element)}>`;
    if (schema instanceof z.ZodRecord) return `BTreeMap<${inner(schema.keyType)}, ${inner(schema.valueType)}>`;
    if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) {
      const type = inner(schema.unwrap());
      return type.startsWith("Option<") ? type : `Option<${type}>`;
    }
    if (schema instanceof z.ZodObject && Object.keys(schema.shape).length === 0) return "()";
    this.#declared.set(key, name);
    const body = schema instanceof z.ZodLazy ? (schema.unwrap() as z.ZodType) : schema;
    const [macro, declaration] = this.#declare(body, name);
    this.declarations.push(`${macro}! {\n${docs(schema, 4)}${declaration}    }\n}`);
    return name;
  }

  #declare(schema: z.ZodType, name: string): [macro: string, declaration: string] {
    if (schema instanceof z.ZodEnum) {
      const variants = schema.options.map((option) => `        ${pascalCase(String(option))} = "${option}",\n`);
      return ["names", `    pub enum ${name} {\n${variants.join("")}`];
    }
    if (schema instanceof z.ZodDiscriminatedUnion) {
      const tag = schema.def.discriminator;
      const variants = (schema.options as z.ZodObject[]).map((option) => this.#variants(option, tag, name));
      return ["tagged", `    pub enum ${name} by "${tag}" {\n${variants.join("")}`];
    }
    // A union without a tag becomes one record in which each field is optional.
    const shapes =
      schema instanceof z.ZodUnion
        ? (schema.options as z.ZodObject[]).map((option) => option.partial().shape)
        : [(schema as z.ZodObject).shape];
    const fields = extraField(schema, 8) + this.#fields(Object.assign({}, ...shapes), name, 8);
    return ["record", `    pub struct ${name} {\n${fields}`];
  }

  #variants(option: z.ZodObject, tag: string, owner: string): string {
    const { [tag]: tagSchema, ...shape } = option.shape;
    const tags = tagSchema instanceof z.ZodEnum ? tagSchema.options : [...(tagSchema as z.ZodLiteral).values];
    const fields = extraField(option, 12) + this.#fields(shape, owner, 12);
    const body = fields && ` {\n${fields}        }`;
    return tags
      .map((value) => `${docs(option, 8)}        ${pascalCase(String(value))}${body} = "${value}",\n`)
      .join("");
  }

  #fields(shape: Record<string, z.ZodType>, owner: string, indent: number): string {
    const lines = Object.entries(shape).map(([key, schema]) => {
      const field = KEYWORDS.has(key) ? `r#${key}` : snakeCase(key);
      // `…Result` is taken: it names what a step returns.
      const suffix = key === "result" ? "Answer" : pascalCase(key);
      const type = this.typeOf(schema, owner.replace(/(Params|Result)$/, "") + suffix);
      const nullable = schema instanceof z.ZodNullable ? " or null" : "";
      const described = schema.meta()?.id ? "" : docs(schema, indent);
      return `${described}${" ".repeat(indent)}${field}: ${type} = "${key}"${nullable},\n`;
    });
    return lines.join("");
  }
}
