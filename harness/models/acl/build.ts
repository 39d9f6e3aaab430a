/** The ways to make an ACL case, by the server that it needs. */
import type { Case } from "../../case.ts";
import type { Profile } from "../../drivers/mcp/profile.ts";
import type { Server } from "../../drivers/mcp/server.ts";
import { fileNote } from "./evidence.ts";
import { Session } from "./session.ts";

export interface AclCase extends Pick<Case, "twin" | "sampled" | "table"> {
  id: string;
  clause: string | string[];
  /** The server that the case is about. */
  profile: Profile;
  /** Default: the cases of the same profile. */
  group?: string;
}

/** A case that starts the servers that it needs. */
export function caseOf(
  { clause, profile, group = profile.name, ...rest }: AclCase,
  body: (session: Session) => Promise<void>,
): Case {
  return {
    ...rest,
    surface: "acl",
    backends: "none",
    clauses: [clause].flat(),
    group: `acl:${group}`,
    inputs: () => fileNote(profile),
    run: (context) => new Session(context).play(body),
  };
}

type Body = (session: Session, server: Server) => Promise<void>;

/** A case on its group's server. */
export function onServer(definition: AclCase, body: Body): Case {
  return caseOf(definition, async (session) => body(session, await session.shared(definition.profile)));
}

/** The same, where the server's starting is part of what the case shows. */
export function onValidStart(definition: AclCase, body: Body): Case {
  return caseOf(definition, async (session) => body(session, await session.shared(definition.profile, "fail")));
}

/** A case on a server of its own, which may have refused to start. */
export function onAttempt(definition: AclCase, body: Body): Case {
  return caseOf(definition, async (session) => body(session, await session.attempt(definition.profile)));
}
