/** The built-in profile, as a target file would give it. Its tools are in `tools.ts`. */
import type { AclProfile } from "../../adapter/target/profile.ts";

export const CPERSONA_PROFILE: AclProfile = {
  settings: [
    "CPERSONA_HTTP_HOST={host}",
    "CPERSONA_HTTP_PORT={port}",
    "CPERSONA_DB_PATH={database}",
    "CPERSONA_EMBEDDING_MODE=none",
    "CPERSONA_UPDATE_CHECK=false",
    "CPERSONA_OPERATING_CONTEXT=off",
    // From 2.7 a stdio start would leave a service running, and the log would be the service's.
    "CPERSONA_LOCAL_SERVICE=off",
    "CPERSONA_ACL_FILE={policy}",
    "CPERSONA_AUTH_TOKEN={legacyToken}",
    "CPERSONA_ALLOW_UNAUTHENTICATED_HTTP={unauthenticated}",
    "CPERSONA_EXPORT_DIR={exportDir}",
  ],
  http: ["CPERSONA_TRANSPORT=streamable-http"],
  stdio: ["CPERSONA_TRANSPORT=stdio"],
  databaseName: "cpersona.db",
  refusal: {
    body: { error: "permission_denied" },
    fields: { ok: false, tool: "{tool}", agent_id: "{agent}", required: "{level}", client_id: "{client}" },
    detail: "detail",
  },
  roles: {
    read: "recall",
    list: "list_memories",
    write: "store",
    sweep: "migrate_channel_axis",
    copy: "merge_memories",
    move: "merge_memories+move",
    status: "get_queue_status",
    global: "resume_persistence",
  },
  otherPlaces: ["CPERSONA_ALIAS_LEDGER_FILE", "CPERSONA_DASHBOARD_STORES_PATH", "CPERSONA_SERVICE_DIR"],
  storedText: ["content", "summary", "profile"],
};

/**
 * Where CPersona has left the design on purpose. A wrong decision gets the note, if the call was to this tool
 * `without` that argument, and the reply `says` this.
 */
export const CPERSONA_DEPARTURES: { tool: string; without: string; says: string; note: string }[] = [
  {
    tool: "check_health",
    without: "checks",
    says: "a repair whose effect reaches every agent",
    note:
      "CPersona 2.6.14 departs from the design here on purpose. Some repairs of check_health reach every agent, so a " +
      'fix that includes one demands read-write on "*". See _health_demands in its acl.py.',
  },
  {
    tool: "store",
    without: "agent_id",
    says: "resolved_agent_id",
    note:
      "CPersona 2.6.14 departs from the design here on purpose. A store with no agent_id goes to the one agent that " +
      "the client may write, if there is just one. See AGENT_FROM_CONNECTION in its acl.py.",
  },
];
