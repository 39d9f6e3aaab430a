import * as z from "zod";

/** Words, or a string to split as a shell would. It runs without a shell. */
export const Command = z.union([z.string().min(1), z.array(z.string()).min(1)]);

/** In a target module a command may be a function, called once in each process that needs it: a place to build. */
export const LazyCommand = z.union([Command, z.custom<() => Promise<Command>>((value) => typeof value === "function")]);

export const Variables = z.record(z.string(), z.string()).describe("Environment variables to add.");

export type Command = z.infer<typeof Command>;
export type LazyCommand = z.infer<typeof LazyCommand>;
