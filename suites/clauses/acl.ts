import { type Clause, clauses } from "./clause.ts";

export default [
  ...clauses(["ACL-AT-01"], 0, {
    "acl-token-names-its-client": ["ACL 3.1, 5.1", "A bearer token resolves to the one client whose token it equals."],
    "acl-token-may-be-a-variable": [
      "ACL 4",
      "A token written as a reference to a variable stands for that variable's value.",
    ],
    "acl-unknown-token-gets-401": [
      "ACL 5.1, 5.3",
      "A request with no token, or one that no client has, gets HTTP 401.",
    ],
    "acl-constant-time-comparison": [
      "ACL 5.1",
      "The token is compared with every entry in constant time, with no early exit and no look-up by key.",
      { excluded: "The difference is nanoseconds, which a check across a socket cannot tell from noise." },
    ],
  }),
  ...clauses(["ACL-AT-02"], 0, {
    "acl-principal-reaches-the-guard": [
      "ACL 5.1, 8",
      "Over HTTP, one call is turned away, denied or carried out according to its token.",
    ],
    "acl-clients-never-cross": [
      "ACL 5.1",
      "A request is decided for its own principal and answered to it, whatever else is in flight or came before.",
    ],
    "acl-every-call-is-checked": [
      "ACL 4.1, 5.2",
      "In ACL mode each call is checked on its own arguments, however it arrives.",
    ],
  }),
  ...clauses(["ACL-AT-03"], 0, {
    "acl-every-tool-is-classified": ["ACL 6, 8", "Each of the server's tools has a row in the classification."],
    "acl-every-tool-is-guarded": ["ACL 5.2", "The guard stands before every tool's handler."],
    "acl-unclassified-is-denied": [
      "ACL 5.2, 7",
      "A registered tool with no classification is denied in ACL mode, and the error says so.",
    ],
    "acl-guard-wraps-the-handlers": [
      "ACL 5.2",
      "The guard wraps the server's own handlers, and leaves the shared tool registry unchanged.",
      { excluded: "It concerns how the source is arranged, which no reply shows." },
    ],
  }),
  ...clauses(["ACL-AT-04"], 0, {
    "acl-read-only-hint-matches": [
      "ACL 8",
      "A tool has readOnlyHint exactly when it is classified as read; tools with a repair mode are exempt.",
    ],
    "acl-calibration-tools-are-annotated": ["ACL 6", "calibrate_threshold and set_recall_precision have annotations."],
    "acl-classification-is-its-own-table": [
      "ACL 6",
      "The classification is an explicit table, not derived from the annotations.",
      { excluded: "While the two agree, a derived classification decides every call as a written one does." },
    ],
  }),
  ...clauses(["ACL-AT-05"], 0, {
    "acl-read-tools-need-read": [
      "ACL 6",
      "The reading tools, and the health checks without fix, need read on agent_id.",
    ],
    "acl-write-tools-need-read-write": [
      "ACL 6",
      "The tools that change an agent's data or calibration need read-write on agent_id.",
    ],
    "acl-fix-needs-read-write": ["ACL 6", "check_health and deep_check need read-write when fix is true."],
    "acl-file-tools-need-read-write": ["ACL 6", "Export needs read-write on agent_id, and import on target_agent_id."],
    "acl-merge-checks-both-sides": [
      "ACL 6",
      "A merge needs read-write on its target, and on its source read to copy or read-write to move.",
    ],
    "acl-global-tools-need-every-agent": [
      "ACL 6",
      "Pausing and resuming persistence need read-write on every agent, with or without a session key.",
    ],
    "acl-status-tools-need-no-grant": ["ACL 6", "Any authenticated principal may call the three status tools."],
    "acl-no-name-demands-every-agent": [
      "ACL 6",
      "A scope argument that is absent, empty or the wildcard demands every agent.",
    ],
    "acl-non-string-demands-every-agent": ["ACL 6", "A scope argument that is not a string demands every agent."],
    "acl-guard-and-handler-agree": [
      "ACL 6",
      "The guard reads an argument that raises the demand just as the handler does.",
    ],
    "acl-denied-call-does-nothing": [
      "ACL 5.2",
      "A denied call never reaches its handler: it changes nothing and shows nothing.",
    ],
    "acl-call-stays-in-its-scope": [
      "ACL 1, 2",
      "A call allowed on one agent reaches no other agent's data, whatever else the client sends.",
    ],
  }),
  ...clauses(["ACL-AT-06"], 0, {
    "acl-legacy-mode-allows-everything": [
      "ACL 4.1, 5.4",
      "With no ACL file, every caller may use every tool on every agent, over either transport.",
    ],
    "acl-legacy-token-still-guards": [
      "ACL 4.1",
      "With no ACL file, HTTP accepts CPERSONA_AUTH_TOKEN and no other token.",
    ],
    "acl-no-authentication-is-loud": [
      "ACL 4.1",
      "With neither an ACL file nor a token, an HTTP server warns, unless it refuses to start.",
    ],
    "acl-legacy-mode-is-byte-identical": [
      "ACL 4, 4.1",
      "Legacy mode answers byte for byte as the release before ACLs did, on the same database schema.",
      { excluded: "The kit has one build, and not the earlier release to compare it with." },
    ],
  }),
  ...clauses(["ACL-AT-07"], 0, {
    "acl-stdio-is-local": ["ACL 5.4", "In ACL mode a stdio caller is the client local, with that row's grants."],
    "acl-local-token-is-absent-or-null": ["ACL 5.4", "The row of local may give its token as null."],
    "acl-no-local-row-is-denied": ["ACL 5.4", "With no row for local, a stdio caller has no grants."],
    "acl-local-cannot-be-presented": ["ACL 5.1, 5.4", "No HTTP request resolves to local."],
  }),
  ...clauses(["ACL-AT-08"], 0, {
    "acl-file-is-the-only-store": [
      "ACL 4",
      "The file holds the grants, and the database does not: after a restart, what was taken out of it is gone.",
    ],
    "acl-server-has-its-own-tests": [
      "ACL 5.1, 8",
      "The server's own suite tests the resolver, the wiring and the classification, and fails when they are mutated.",
      { excluded: "It concerns the server's repository. ACL-AT-01 to 08 make the same checks from outside." },
    ],
    "acl-a-grant-decides-only-its-own-calls": [
      "ACL 3, 8",
      "Changing one grant changes that client's decisions on the agents that it covers, and no others.",
    ],
  }),
  ...clauses(["ACL-AT-09"], 0, {
    "acl-levels-are-ordered": ["ACL 3", "none allows nothing, read allows reading, and read-write allows both."],
    "acl-no-grant-means-none": ["ACL 3, 4.1", "With neither an exact grant nor a wildcard, the level is none."],
    "acl-wildcard-is-the-fallback": [
      "ACL 3",
      "The wildcard grant gives the level of each agent that has no exact one.",
    ],
    "acl-exact-beats-wildcard": ["ACL 3", "An exact grant overrides the wildcard, whether it gives more or less."],
    "acl-names-match-exactly": ["ACL 3", "A pattern is the wildcard or one exact agent ID."],
    "acl-decisions-follow-the-model": [
      "ACL 3, 6",
      "For any grant table and call, the decision is the effective level set against the tool's demands.",
    ],
  }),
  ...clauses(["ACL-AT-10"], 0, {
    "acl-sweep-takes-the-minimum": [
      "ACL 6",
      "A call on every agent has the lowest level among the wildcard and all named grants.",
    ],
    "acl-named-grants-never-sweep": [
      "ACL 6",
      "Without a wildcard, no number of named grants allows a call on every agent.",
    ],
  }),
  ...clauses(["ACL-AT-11"], 0, {
    "acl-valid-file-starts": ["ACL 4", "A server starts with a valid ACL file, and enforces it."],
    "acl-malformed-file-stops-start": ["ACL 7", "An ACL file that is unreadable or malformed is a start-up error."],
    "acl-unknown-permission-stops-start": [
      "ACL 4, 7",
      "A permission other than exactly none, read or read-write is a start-up error.",
    ],
    "acl-duplicate-client-stops-start": ["ACL 4, 7", "Two rows with one client_id are a start-up error."],
    "acl-duplicate-token-stops-start": [
      "ACL 4, 7",
      "Two rows with one token, once variables are resolved, are a start-up error.",
    ],
    "acl-unset-variable-stops-start": ["ACL 4, 7", "A token that refers to an unset variable is a start-up error."],
    "acl-missing-token-stops-start": [
      "ACL 4",
      "A row other than local with no token key is a start-up error.",
      { also: ["ACL-AT-12"] },
    ],
    "acl-local-with-a-token-stops-start": [
      "ACL 5.4",
      "Any token but null on the row of local is a start-up error.",
      { also: ["ACL-AT-07"] },
    ],
    "acl-refusal-is-loud": ["ACL 7", "A start-up error is loud: a message, and a failing exit code."],
    "acl-never-another-policy": [
      "ACL 4.1, 7",
      "A file that is accepted allows nothing that it does not explicitly grant.",
    ],
    "acl-readable-file-warns": ["ACL 4", "The loader warns when the file's group or everyone can read it."],
  }),
  ...clauses(["ACL-AT-12"], 0, {
    "acl-null-token-loads": ["ACL 4", "Any number of rows may have token: null, and carry grants alone."],
    "acl-null-token-is-no-credential": ["ACL 4", "Nothing that a caller presents matches a row with token: null."],
    "acl-null-row-is-validated": ["ACL 4", "A row with token: null has the same start-up errors as any other."],
    "acl-per-subject-loads": ["ACL 4", "A row with token: null may set per_subject."],
    "acl-per-subject-needs-a-null-token": [
      "ACL 4",
      "per_subject on a row with a static token, or on local, is a start-up error.",
    ],
    "acl-subject-stays-in-its-space": [
      "ACL 4",
      "Each subject of a per_subject client reaches its own alias space alone, whatever the grants allow.",
    ],
    "acl-boundary-only-restricts": ["ACL 4", "Inside the subject's space, the client's grants still decide."],
  }),
  ...clauses(["ACL-AT-13"], 0, {
    "acl-denial-shape": [
      "ACL 5.3",
      "A denial is a tool result with ok: false, error: permission_denied, tool, agent_id, required and client_id.",
    ],
    "acl-detail-names-other-causes": [
      "ACL 5.3",
      "A denial adds detail for an unclassified tool, a non-string or missing scope, and a client with no row.",
    ],
    "acl-plain-denial-has-no-detail": ["ACL 5.3", "A denial for too low a level on a named agent has no detail."],
    "acl-no-row-is-named-first": [
      "ACL 5.3",
      "A client with no row is told so, and is not merely advised to send a scope.",
    ],
    "acl-denial-is-logged": ["ACL 5.3", "Each denial is logged at WARNING with the same fields."],
  }),
  ...clauses(["ACL-AT-14"], 0, {
    "acl-unconfined-files-demand-every-agent": [
      "ACL 6",
      "While CPERSONA_EXPORT_DIR is unset, export and import, and no other tools, need read-write on every agent.",
    ],
    "acl-export-dir-restores-the-scope": [
      "ACL 6",
      "Once CPERSONA_EXPORT_DIR is set, however widely, they need read-write on their own agent.",
    ],
  }),
  ...clauses(["ACL-AT-15"], 0, {
    "acl-legacy-token-is-ignored": [
      "ACL 4.1",
      "In ACL mode CPERSONA_AUTH_TOKEN gives nobody anything, and only named tokens are accepted.",
    ],
    "acl-legacy-token-warns": [
      "ACL 4.1",
      "Setting CPERSONA_AUTH_TOKEN beside an ACL file gives a warning at start-up.",
    ],
  }),
  ...clauses(["ACL-AT-16"], 0, {
    "acl-no-principal-is-denied": [
      "ACL 7",
      "A call that reaches dispatch with no principal is denied, whatever the tool.",
    ],
    "acl-no-principal-is-logged": ["ACL 7", "A call with no principal is logged at ERROR."],
    "acl-any-resolver-gets-the-same-grants": [
      "ACL 3.1",
      "A client ID has the same grants, whichever resolver established it.",
    ],
    "acl-no-row-has-no-grants": ["ACL 5.3", "A principal with no row may call the unscoped tools, and no other."],
    "acl-only-the-resolver-names-the-client": [
      "ACL 3, 3.1",
      "The client ID comes from the resolver, never from what a caller says of itself.",
    ],
    "acl-credentials-stop-at-the-resolver": [
      "ACL 3, 3.1",
      "Past the resolver nothing sees a credential, so none appears in a denial or its log entry.",
    ],
    "acl-principal-has-no-bearer-fields": [
      "ACL 3.1",
      "The principal has no field that belongs to bearer tokens, and only a resolver reads the Authorization header.",
      { excluded: "It concerns the source; a field that nothing uses or prints cannot be seen from outside." },
    ],
  }),
] satisfies Clause[] as Clause[];
