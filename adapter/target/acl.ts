import * as z from "zod";
import { LazyCommand, Variables } from "./command.ts";
import { AclProfile } from "./profile.ts";

const Arguments = z.record(z.string(), z.json());

const Call = z.strictObject({ tool: z.string().min(1), arguments: Arguments.optional() });

const Reading = z.union([
  Call.extend({
    fields: z
      .array(z.string())
      .min(1)
      .optional()
      .describe("The keys to compare, at any depth of the reply. Default: all its text."),
  }),
  z.strictObject({ file: z.enum(["{output}", "{database}.calibration.json"]) }),
]);

/**
 * One way to call one tool. Its strings may hold `{agent}` and `{target}` (the agents of the first and second scope
 * argument), `{canary}`, `{id}`, `{input}`, `{output}` and `{database}`.
 */
export const AclTool = z.strictObject({
  name: z.string().regex(/^[\w.-]+$/),
  form: z
    .string()
    .regex(/^[a-z0-9-]+$/)
    .optional()
    .describe("Tells apart the rows of a tool whose demand depends on its arguments."),
  draft: z.boolean().optional().describe("Nobody has reviewed the row, so the kit does not call the tool."),
  optional: z.boolean().optional().describe("Only some builds have the tool. The row counts if the server lists it."),
  needs: z
    .record(z.string(), z.enum(["read", "read-write"]))
    .describe('The level needed, by scope argument. "*" is every agent. Empty: any principal may call it.'),
  touchesFiles: z.boolean().optional().describe('Needs read-write on "*" while the export folder is unset.'),
  arguments: Arguments.optional().describe("Valid arguments, without the scope arguments."),
  fixed: z
    .union([z.literal(true), z.array(z.string())])
    .optional()
    .describe(
      "Arguments for which the kit must not make up values; true is all. Default: none, or all in a row that is added to CPersona's.",
    ),
  input: z.array(Arguments).optional().describe("The lines of the JSONL file at {input}."),
  setup: z
    .array(
      Call.extend({
        id: z.string().optional().describe("The key of the reply that {id} stands for."),
        as: z
          .string()
          .regex(/^\w+$/)
          .optional()
          .describe("Another name for that placeholder, where there are several."),
      }),
    )
    .optional()
    .describe("Calls that a client with every grant makes first."),
  witness: z.array(Reading).optional().describe("Readings that an allowed write changes, and nothing else does."),
  shows: z.string().optional().describe("Text that the reply to an allowed read holds."),
  effectMayHide: z.boolean().optional().describe("The effect rests on internals, so an allowed call need not show it."),
  undo: Call.optional().describe("Reverses an effect on the whole server."),
});

/** A way to give an owner data. Its strings may also hold `{word}`, the owner's canary alone, and `{shared}`. */
export const AclRecord = AclTool.pick({ input: true, setup: true }).required({ setup: true });

const Variant = z.strictObject({ command: LazyCommand, env: Variables.optional() });

/** A command that starts an MCP server. */
export const AclTarget = Variant.extend({
  startTimeoutMs: z.int().positive().optional().describe("How long one start may take. Default: 60000."),
  profile: AclProfile.optional().describe("How the server differs from CPersona."),
  tools: z
    .array(AclTool)
    .optional()
    .describe("The server's tools. With CPersona's settings they add to its table, or replace by name and form."),
  records: z
    .array(AclRecord)
    .optional()
    .describe("Kinds of record that no tool's setup makes. The isolation model gives each owner one of each."),
  variants: z
    .strictObject({
      unclassifiedTool: Variant.extend({ tools: z.array(z.string()).min(1) })
        .optional()
        .describe("Registers these harmless tools, which take no arguments, and classifies none of them."),
      lostPrincipal: Variant.optional().describe("Authenticates, then dispatches with no principal."),
      assertedPrincipal: Variant.optional().describe(
        "Has a second resolver, for the tokens in CAPCONF_PRINCIPALS: a JSON list of { token, client_id, subject? }.",
      ),
    })
    .optional()
    .describe("Builds of the server for what an unmodified one cannot be made to do."),
});

export type AclTool = z.infer<typeof AclTool>;
export type AclRecord = z.infer<typeof AclRecord>;
export type AclTarget = z.infer<typeof AclTarget>;
