/** Scalars and script values, in forms that survive JSON. */
import * as z from "zod";

export const U64 = z
  .string()
  .regex(/^(0|[1-9]\d{0,19})$/)
  .meta({ id: "U64", description: "An unsigned 64-bit integer in decimal." });
export const I64 = z
  .string()
  .regex(/^(0|-?[1-9]\d{0,18})$/)
  .meta({ id: "I64", description: "A signed 64-bit integer in decimal." });
export const U128 = z
  .string()
  .regex(/^[0-9a-f]{32}$/)
  .meta({ id: "U128", description: "A non-zero 128-bit ID as 32 lower-case hex digits, big-endian." });
export const Sha256 = z
  .string()
  .regex(/^[0-9a-f]{64}$/)
  .meta({ id: "Sha256", description: "A SHA-256 digest as 64 lower-case hex digits." });
export const Bytes = z
  .string()
  .regex(/^[0-9a-f]*$/)
  .meta({ id: "Bytes", description: "Raw bytes, two lower-case hex digits each." });
export const Handle = z
  .string()
  .meta({ id: "Handle", description: "The name of an object on either side. The kit chooses every name." });
export const Count = z.int().nonnegative();
export const Empty = z.object({});

export type U64 = string;
export type I64 = string;
export type U128 = string;
export type Sha256 = string;
export type Bytes = string;
export type Handle = string;

/** A script value. A Float is text that parses back to the same binary64, or `NaN`, `inf` or `-inf`. */
export type Value =
  | { type: "null" }
  | { type: "bool"; value: boolean }
  | { type: "int"; value: I64 }
  | { type: "float"; value: string }
  | { type: "str"; value: string }
  | { type: "list"; items: Value[] }
  | { type: "dict"; entries: { key: string; value: Value }[] }
  | { type: "fn" }
  | { type: "error"; code: string; message: string };

export const Value: z.ZodType<Value> = z
  .lazy(() =>
    z.discriminatedUnion("type", [
      z.object({ type: z.literal("null") }),
      z.object({ type: z.literal("bool"), value: z.boolean() }),
      z.object({ type: z.literal("int"), value: I64 }),
      z.object({ type: z.literal("float"), value: z.string() }),
      z.object({ type: z.literal("str"), value: z.string() }),
      z.object({ type: z.literal("list"), items: z.array(Value) }),
      z.object({ type: z.literal("dict"), entries: z.array(z.object({ key: z.string(), value: Value })) }),
      z.object({ type: z.literal("fn") }),
      z.object({ type: z.literal("error"), code: z.string(), message: z.string() }),
    ]),
  )
  .meta({ id: "Value" });
