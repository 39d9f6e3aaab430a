/** The places in a message where a caller can say who it is. */

import type { ToolFixture } from "./fixture.ts";

/** `client` makes the fixture's call, and names itself `claim` in the arguments and then in the metadata. */
export async function callAs(fixture: ToolFixture, client: string, claim: string): Promise<void> {
  await fixture.call(client, { client_id: claim, principal: claim, _principal: { client_id: claim } });
  const { method, params } = fixture.message();
  const clientInfo = { "io.modelcontextprotocol/clientInfo": { name: claim, version: "1.0.0" } };
  for (const _meta of [{ client_id: claim, clientId: claim, principal: claim }, clientInfo])
    await fixture.server.ask(client, { method, params: { ...params, _meta } });
}
