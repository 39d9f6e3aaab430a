/** The seam of ACL 3.1: past a resolver there are principals, and no credentials. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** The client that the stdio transport asserts. */
export const LOCAL = "local";

export interface Principal {
  clientId: string;
  /** The signed-in person, where the resolver knows one. */
  subject?: string;
}

/** Undefined means 401. */
export type IdentityResolver = (request: IncomingMessage) => Principal | undefined;

export interface StaticToken {
  token: string;
  principal: Principal;
}

/** Digests have one length, so comparing them does not reveal a token's. */
function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function bearerToken(request: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1];
}

export function staticTokenResolver(tokens: StaticToken[]): IdentityResolver {
  const entries = tokens.map(({ token, principal }) => ({ expected: digest(token), principal }));
  return (request) => {
    const token = bearerToken(request);
    if (token === undefined) return undefined;
    const presented = digest(token);
    let matched: Principal | undefined;
    // No early exit: the time taken must not tell which entry matched.
    for (const { expected, principal } of entries) {
      if (timingSafeEqual(presented, expected)) matched = principal;
    }
    return matched;
  };
}
