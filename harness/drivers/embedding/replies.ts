/** Checks what an adapter sends against the contract's schemas. */
import type * as z from "zod";
import { AdapterFault } from "../../errors.ts";

/** Throws an AdapterFault that names the fields. `what` leads up to `name`, as in "the reply to". */
export function parseFromAdapter<T>(schema: z.ZodType<T>, data: unknown, what: string, name: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 3)
    .map((issue) => `${issue.path.join(".") || "(top)"}: ${issue.message}`);
  throw new AdapterFault(`${what} \`${name}\` breaks the schema at ${problems.join("; ")}`);
}
