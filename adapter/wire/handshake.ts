import * as z from "zod";

/** The first request on a channel, and the only one that is not a step. */
export const HANDSHAKE = {
  params: z
    .object({
      protocol: z.int().describe("The version that the kit speaks."),
      folder: z.string().describe("The scratch folder. Make it the working folder before you reply."),
    })
    .describe("Agree on the protocol's version and move to the scratch folder."),
  result: z.object({
    protocol: z.int().describe("The version that the adapter speaks."),
    pid: z.int().positive().describe("The ID of the process that holds the engine, which may not be the command's."),
  }),
} as const;

export type HandshakeParams = z.infer<typeof HANDSHAKE.params>;
export type HandshakeResult = z.infer<typeof HANDSHAKE.result>;
