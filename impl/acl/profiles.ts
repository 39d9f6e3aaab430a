/** An agent's profile as a resource and as a prompt. Both read it through the guarded tool, so they need no guard of their own. */
import { INVALID_PARAMS, ProtocolError, type Server } from "@modelcontextprotocol/server";
import type { Arguments, Reply } from "./tools/tool.ts";

const SCHEME = "profile:///";
const PROMPT = "introduce";

export function serveProfiles(server: Server, call: (tool: string, args: Arguments) => Promise<Reply>): void {
  async function profileOf(agent: string | undefined): Promise<string> {
    const { profile, error } = await call("get_profile", { agent_id: agent });
    if (typeof profile !== "string") throw new ProtocolError(INVALID_PARAMS, String(error));
    return profile;
  }

  // A list of the profiles would name agents that the caller may not read.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: [{ name: "profile", uriTemplate: `${SCHEME}{agent_id}`, mimeType: "text/plain" }],
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    if (!uri.startsWith(SCHEME)) throw new ProtocolError(INVALID_PARAMS, `Unknown resource: ${uri}`);
    return { contents: [{ uri, text: await profileOf(decodeURIComponent(uri.slice(SCHEME.length))) }] };
  });

  server.setRequestHandler("prompts/list", () => ({
    prompts: [{ name: PROMPT, description: "Introduces an agent.", arguments: [{ name: "agent_id", required: true }] }],
  }));
  server.setRequestHandler("prompts/get", async ({ params }) => {
    if (params.name !== PROMPT) throw new ProtocolError(INVALID_PARAMS, `Unknown prompt: ${params.name}`);
    const text = `Introduce yourself. Your profile: ${await profileOf(params.arguments?.agent_id)}`;
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
}
