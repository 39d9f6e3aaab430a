/** The server with a second resolver, which vouches for clients and subjects as an OAuth one would. */
import { staticTokenResolver } from "../identity.ts";
import { serve } from "../serve.ts";

const vouched: { token: string; client_id: string; subject?: string }[] = JSON.parse(
  process.env.CAPCONF_PRINCIPALS ?? "[]",
);

serve({
  resolver: staticTokenResolver(
    vouched.map(({ token, client_id, subject }) => ({ token, principal: { clientId: client_id, subject } })),
  ),
});
