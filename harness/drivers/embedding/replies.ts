/** Checks what an adapter sends against the contract's schemas. */
import * as z from "zod";
import { AdapterFault } from "../../errors.ts";

/** Compiling a schema costs about as much as this many uses of it. */
const USES_BEFORE_COMPILING = 300;

const usage = new Map<z.ZodType, { uses: number; compiled?: z.ZodType }>();

function parse(schema: z.ZodType, data: unknown): z.ZodSafeParseResult<unknown> {
  const used = usage.get(schema) ?? { uses: 0 };
  if (used.compiled) return used.compiled.safeParse(data);
  usage.set(schema, used);
  if (++used.uses === USES_BEFORE_COMPILING) used.compiled = z.compile(schema);
  return schema.safeParse(data, { jitless: true });
}

/** Throws an AdapterFault that names the fields. `what` leads up to `name`, as in "the reply to". */
export function parseFromAdapter<T>(schema: z.ZodType<T>, data: unknown, what: string, name: string): T {
  const parsed = parse(schema, data);
  if (parsed.success) return parsed.data as T;
  const problems = parsed.error.issues
    .slice(0, 3)
    .map((issue) => `${issue.path.join(".") || "(top)"}: ${issue.message}`);
  throw new AdapterFault(`${what} \`${name}\` breaks the schema at ${problems.join("; ")}`);
}
