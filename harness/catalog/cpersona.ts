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
