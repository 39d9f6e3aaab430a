/** Phases 0 to 2, as an embedding host sees them. */
import { type Clause, clauses } from "./clause.ts";

const ABSENT_API = "It says what an API lacks. An adapter can only call what is there.";
const BY_TYPE = "The types make a breach impossible to write, so an adapter cannot attempt one.";
const HOSTS_DUTY = "It binds the host, not the engine.";

const authority = [
  clauses(["CAP-AT-01", "TM-AT-01"], 2, {
    "default-set-is-empty": ["CAP 2(1), 15(5)", "A request that names no set has the empty one, whatever ran before."],
    "empty-set-denies-everything": [
      "CAP 2(4), 19",
      "Under the empty set each outward operation is refused before any adapter or callback is called; uncaught, the refusal is a RuntimeError.",
    ],
    "denial-is-catchable": [
      "CAP 2(4), TM 7(2)",
      "A script can catch a denial and go on. Trying again is denied again.",
      { also: ["TM-AT-16"] },
    ],
    "denial-holds-at-every-site": ["TM 10 (TM-001)", "A capability is checked wherever in a script the call stands."],
    "denial-spares-the-real-process": [
      "CAP 1, TM 7(1)",
      "A denied operation does not fall back on the process's own folder, environment or streams.",
    ],
    "no-builtin-bypasses-the-set": [
      "CAP 2(2), 12",
      "No builtin, an engine's extra ones included, gives a script authority that the host did not grant.",
    ],
  }),
  clauses(["CAP-AT-02"], 2, {
    "granted-operation-works": ["CAP 12", "A granted operation goes to its own adapter and returns that one's answer."],
    "grant-reaches-its-adapter-alone": [
      "CAP 1, 14.2",
      "A granted operation does not also use, or fall back on, the process's own folder or stdout.",
      { also: ["CAP-AT-27"] },
    ],
    "one-grant-suffices": ["CAP 12", "An operation needs its own capability and no other."],
    "no-grant-implies-another": ["CAP 2(5)", "No capability, nor any mix of them, stands in for a missing one."],
    "adapters-are-thread-safe": ["CAP 2(6)", "Adapters can be shared between threads.", { excluded: BY_TYPE }],
    "adapters-do-not-block": [
      "CAP 4",
      "Only an adapter that returns in finite time, with `may_block` false, is registered as a synchronous one.",
      { excluded: "It binds the host. The checks that an engine must make of a descriptor do not include it." },
    ],
    "adapters-run-on-the-callers-thread": [
      "CAP 2(6)",
      "A synchronous adapter is called on the caller's thread, and never moved to another.",
      { excluded: "A host call does not say which thread made it." },
    ],
    "adapters-check-in": [
      "CAP 4",
      "An adapter calls `check_control` before, during and after its work, and reserves before any effect.",
      { excluded: "It binds whoever writes an adapter. That the engine answers both rightly has cases." },
    ],
    "one-contract-in-a-build": [
      "CAP 1, 4, 13; TM 2",
      "A build has no second, older form of a type or event, no optional deadline and no charge that goes unmetered.",
      { excluded: ABSENT_API },
    ],
  }),
  clauses(["CAP-AT-03"], 2, {
    "set-contains-what-was-granted": ["CAP 3", "`contains` is true of exactly the kinds that were granted."],
    "clone-is-the-same-authority": ["CAP 3, 15(2)", "A clone has the same ID, rights and adapters as its original."],
    "kind-is-granted-once": ["CAP 3", "Granting a kind twice is DuplicateCapability; the later one does not win."],
    "function-is-granted-once": ["CAP 3", "Several host functions may be granted, but not the same ID twice."],
    "set-hides-its-adapters": ["CAP 3", "A set has no getter for its adapters.", { excluded: ABSENT_API }],
    "ids-are-not-zero": ["CAP 3.1, 11.1", "Policy and function IDs are never zero.", { excluded: BY_TYPE }],
  }),
  clauses(["CAP-AT-03", "TM-AT-21"], 2, {
    "built-set-is-frozen": ["CAP 2(3), 15(3)", "Changing the builder, before or during a run, changes no built set."],
    "built-registry-is-frozen": ["CAP 11.1, 15(3)", "Registering more functions later changes no built engine."],
    "no-revoke-api": ["CAP 3, 15(4)", "Nothing grants or revokes on a built set.", { excluded: ABSENT_API }],
  }),
  clauses(["CAP-AT-04"], 2, {
    "new-set-runs-after-cancel": [
      "CAP 2(3), 15(4)",
      "After a cancellation the context runs another execution, with the authority of its new set alone.",
    ],
  }),
  clauses(["CAP-AT-28"], 2, {
    "set-id-encoding": ["CAP 3.1, 8.6", "A set's ID is the SHA-256 of the specified encoding."],
    "set-id-omits-host-paths": ["CAP 8.6", "Where a mount lies on the host does not enter the ID."],
    "policy-ids-follow-content": [
      "CAP 3.1, 8.6",
      "A policy ID changes with the policy, and is no pointer.",
      { excluded: HOSTS_DUTY },
    ],
  }),
];

const adapters = [
  clauses(["CAP-AT-05"], 2, {
    "env-reads-the-snapshot": ["CAP 5", "`env` gives the snapshot's value for exactly that key, whatever its class."],
    "missing-key-is-null": ["CAP 5", "With the Environment capability, a key that the snapshot lacks reads as null."],
    "process-env-is-never-read": [
      "CAP 5, 15(3)",
      "The process's environment does not show through a snapshot, before or after it changes.",
    ],
    "no-environment-is-a-capability-error": [
      "CAP 5",
      "Without the capability `env` is a `capability` error, not null.",
    ],
    "environment-entries-are-validated": [
      "CAP 5",
      "A key has 1 to 256 bytes and occurs once; neither key nor value holds NUL.",
    ],
    "host-may-inject-a-protected-key": ["CAP 5", "An embedding host may supply a TSUMUGI_ key as a Secret."],
    "protected-key-must-be-secret": [
      "CAP 5",
      "A host that supplies a TSUMUGI_ key classes it Secret.",
      { excluded: HOSTS_DUTY },
    ],
    "args-come-from-the-request": [
      "CAP 5, 12",
      "`args` needs no capability and gives the request's arguments, by default none, never the process's.",
      { phase: 1 },
    ],
  }),
  clauses(["CAP-AT-06"], 2, {
    "now-uses-only-the-clock": ["CAP 6", "Each `now` reads the granted Clock once and gives its whole Unix seconds."],
    "no-clock-is-a-capability-error": ["CAP 6", "Without a Clock `now` is a `capability` error, and calls nothing."],
    "fixed-clock-is-provided": [
      "CAP 6",
      "The library offers a FixedClock for tests.",
      { excluded: "It is a convenience for hosts. The cases bring a clock of their own, and no step asks for it." },
    ],
    "script-clock-sets-no-deadline": ["CAP 6", "The script's Clock has no bearing on the deadline."],
  }),
  clauses(["CAP-AT-09"], 2, {
    "eof-is-null": ["CAP 7", "`input` gives each line as it is, and null only at the end of input."],
    "print-writes-utf8-lines": ["CAP 7", "`print` hands the Output its text in UTF-8, with a newline."],
    "adapter-failure-is-a-host-error": [
      "CAP 4, 7",
      "A failing clock, input, output or host function gives a catchable error, never null.",
      { also: ["TM-AT-16"] },
    ],
    "file-failure-is-not-success": [
      "CAP 4, 8.5",
      "A failing file adapter gives a catchable `host` error, or null or false; never success or a denial.",
    ],
    "adapter-control-is-terminal": [
      "CAP 4",
      "A control stop from any adapter ends the execution as that stop, and enters no handler.",
      { phase: 3, also: ["TM-AT-16"] },
    ],
    "capability-error-wording": ["CAP 4", "A `capability` error has the canonical message, with the operation's name."],
    "sandbox-error-wording": ["CAP 4", "A `sandbox` error has the canonical message."],
    "host-error-wording": ["CAP 4", "A `host` error has the canonical message, with the operation's name."],
    "link-failure-is-terminal": [
      "CAP 4, 11.2(5)",
      "A resolver's failure at link is a terminal HostError, and no statement runs.",
      { also: ["CAP-AT-21", "TM-AT-16"] },
    ],
    "call-context-names-the-execution": ["CAP 4", "Each adapter call gets a context with the execution's ID."],
  }),
  clauses(["CAP-AT-18", "TM-AT-15"], 2, {
    "exit-is-an-outcome": ["CAP 9", "A granted `exit` of 0 to 255 ends the execution as Exited, and the host lives."],
    "exit-is-not-catchable": [
      "CAP 9",
      "A valid `exit` enters no handler from any nesting, and nothing runs after it.",
      { also: ["TM-AT-16"] },
    ],
    "exit-code-is-checked": [
      "CAP 9, 19",
      "An `exit` code that is no Int from 0 to 255 is a catchable error; it is not wrapped into range.",
    ],
    "no-exit-is-a-capability-error": ["CAP 9", "Without the capability `exit` is a catchable `capability` error."],
  }),
  clauses(["TM-AT-15"], 1, {
    "no-script-ends-the-host": [
      "TM 7(3)",
      "Whatever a script computes, the run ends in an outcome and the host lives.",
    ],
    "adapter-panic-is-contained": [
      "TM 7(3)",
      "A panic in any adapter is an InternalFailure; it does not unwind into the host.",
      { phase: 2 },
    ],
  }),
];

const files = [
  clauses(["CAP-AT-10", "TM-AT-02"], 2, {
    "malformed-path-is-refused": [
      "CAP 8.2",
      "A path that is empty or absolute, or has a dot, parent or empty component, a NUL, a backslash, a drive or a bad mount name, is a catchable `argument` error, and reaches no adapter.",
    ],
    "syntax-precedes-authority": ["CAP 8.2, 8.5", "A malformed path is an `argument` error with or without a grant."],
    "valid-path-arrives-unchanged": [
      "CAP 8.2",
      "A well-formed path reaches the adapter component for component: not decoded, trimmed, expanded or normalised.",
    ],
    "entry-names-are-checked": [
      "CAP 8.4",
      "A listed name that is empty, `.` or `..`, or holds a separator, is a host error and never reaches the script.",
    ],
  }),
  clauses(["CAP-AT-12", "TM-AT-04"], 2, {
    "denial-hides-existence": [
      "CAP 8.5",
      "A denial is the same error whatever is or is not at the path, is never null or false, and asks no adapter.",
    ],
    "import-denial-hides-existence": [
      "CAP 8.5, 13",
      "A denied import reads the same whether or not the module exists.",
    ],
    "script-denials-have-a-code": [
      "CAP 8.2, 13",
      "Inside the engine each denial has a code and a fixed operation ID; a missing mount is ResourceNotGranted.",
      { excluded: "A script, and the outcome of its run, see only the kind and the message that are made from them." },
    ],
    "metadata-shows-no-host-detail": [
      "CAP 8.4",
      "Metadata has no time, owner or absolute path.",
      { excluded: BY_TYPE },
    ],
    "not-found-only-inside-a-root": [
      "CAP 8.5",
      "Inside a granted root a missing path gives null, false or a `host` error, not a denial.",
    ],
  }),
  clauses(["CAP-AT-13"], 2, {
    "operations-suffice": [
      "CAP 8.4",
      "With the operations that the matrix lists, a builtin makes the one request that is fixed for it.",
    ],
    "missing-operation-is-a-sandbox-error": [
      "CAP 8.1, 8.4",
      "A builtin that lacks an operation it needs is a catchable `sandbox` error, before any adapter call.",
    ],
    "upsert-needs-write-and-create": [
      "CAP 8.4",
      "Writing and appending need both Write and Create, and never look first at whether the file exists.",
    ],
    "rename-checks-both-mounts": [
      "CAP 8.3(6)",
      "A rename needs Delete at the source and Create at the destination, and is one adapter call.",
    ],
    "replacing-needs-delete": ["CAP 8.3(6)", "A rename replaces an entry only with Delete at the destination too."],
    "removal-is-not-widened": ["CAP 8.4", "`remove` takes no folder, and `remove_dir` only an empty one."],
    "file-results-are-the-adapters": ["CAP 8.4", "A builtin reports what the adapter holds now, for the path given."],
    "import-is-apart-from-read": ["CAP 8.4, 12", "No mount allows an import, and a resolver allows no file operation."],
  }),
  clauses(["CAP-AT-14", "TM-AT-03"], 2, {
    "unsupported-resolution-fails-closed": [
      "CAP 8.3(3)",
      "SecureResolutionUnsupported is a catchable `host` error, never null or false, and nothing is tried in its place.",
    ],
    "unsupported-resolution-at-link": [
      "CAP 8.3(3)",
      "SecureResolutionUnsupported from a resolver is a terminal HostError.",
    ],
  }),
  clauses(["CAP-AT-29"], 2, {
    "path-routes-to-its-mount": ["CAP 8.2", "`@NAME/…` goes to that mount, in whatever order the mounts were given."],
    "bare-path-routes-to-default": ["CAP 8.2", "A path with no mount goes to `default`, and to no other."],
    "mount-names-match-exactly": [
      "CAP 8.2",
      "A mount that is not granted is a `sandbox` error, however near its name is to one that is.",
      { also: ["TM-AT-02"] },
    ],
    "operations-belong-to-their-mount": ["CAP 8.1", "One mount's operations do not apply to another."],
    "mount-names-are-validated": [
      "CAP 8.1",
      "A mount name is an ASCII letter and up to 31 letters, digits, `_` or `-`.",
    ],
    "roots-are-validated": [
      "CAP 8.1",
      "A repeated mount, a mount with no operations, and a policy that is not its adapter's are configuration errors.",
    ],
    "shared-policy-id-means-alias": [
      "CAP 8.1",
      "Two mounts share a policy ID only if they share the adapter, the operations and the symlink policy.",
    ],
  }),
];

const imports = [
  clauses(["CAP-AT-16", "TM-AT-24"], 2, {
    "import-without-resolver-is-denied": [
      "CAP 2(4), 19",
      "An import with no resolver is a terminal Denied: no resolver is called, no file read and no statement run.",
      { also: ["CAP-AT-01", "TM-AT-01", "TM-AT-16"] },
    ],
    "imports-resolve-at-link-only": [
      "CAP 10",
      "Link resolves every import, nested ones too. Neither compile nor run calls a resolver.",
    ],
    "failed-import-runs-nothing": ["CAP 10, TM 10 (TM-024)", "If any import fails, no statement of any module runs."],
    "no-import-at-run-time": ["TM 10 (TM-024)", "An import inside a block does not compile.", { phase: 1 }],
    "resolver-is-told-the-request": ["CAP 10", "The resolver gets the specifier, the importer's ID and the revision."],
    "module-id-is-identity": ["CAP 10", "One ID is one module; the same ID with other bytes fails the link."],
    "source-is-read-in-chunks": ["CAP 10", "Source is read to its end in chunks of at most 64 KiB, then decoded."],
    "bad-chunk-is-a-violation": [
      "CAP 10",
      "A chunk that is larger than was asked for is the host error `resolver_contract_violation`; an empty one fails too.",
    ],
    "module-must-be-utf8": ["CAP 10", "A module that is not valid UTF-8 gives a compile diagnostic."],
    "no-network-in-the-core": [
      "CAP 10, 16",
      "The core holds no HTTP, database or mail client.",
      { excluded: "It concerns what is linked into the engine. The source scan of CAP-AT-27 reports a socket." },
    ],
    "services-are-the-hosts-affair": [
      "CAP 10, 11.2(5), 16",
      "A service is offered as narrow host functions; its credentials, limits and transport stay with the host.",
      { excluded: HOSTS_DUTY },
    ],
  }),
  clauses(["TM-AT-12"], 1, {
    "source-hash-is-of-the-bytes": ["TM 7(4), 11", "The source hash is the SHA-256 of the root's bytes, unchanged."],
    "graph-hash-encoding": [
      "TM 7(4), 11",
      "The graph and script hashes follow from the revision, the sources and the imports, and from nothing else.",
    ],
    "graph-hash-covers-modules": ["TM 11", "Each module's ID, bytes and imports enter the graph hash.", { phase: 2 }],
    "documents-name-every-threat": ["TM 11", "The release documents refer to each of TM-001 to TM-024.", { phase: 0 }],
    "threat-ids-are-never-reused": [
      "TM 11, 13",
      "Each threat keeps its ID and its tests, and a weaker guarantee is released as a breaking change.",
      { phase: 0, excluded: "It concerns how the documents change over time. The kit sees one release." },
    ],
    "documents-state-the-hosts-duties": [
      "TM 11",
      "The release documents state the actors, assets, boundaries and guarantees, and leave dependency locks, review and OS isolation to the host.",
      { phase: 0, excluded: "What prose means, in any language, is for a reader to judge." },
    ],
  }),
  clauses(["TM-AT-07"], 0, {
    "ast-depth-limit": ["TM 11", "A syntax tree 256 deep runs; 257 is a compile diagnostic."],
    "deep-source-is-a-diagnostic": ["TM 10 (TM-007)", "No form of nesting, however deep, overflows the host's stack."],
    "call-depth-limit": ["TM 11", "128 active calls run; one more is a catchable `overflow` error."],
    "import-depth-limit": ["TM 11", "A chain of 128 imports links; 129, or a cycle, is a link error.", { phase: 2 }],
  }),
];

const callables = [
  clauses(["CAP-AT-19", "TM-AT-13"], 2, {
    "function-needs-registration-and-grant": [
      "CAP 11.1, 17",
      "A host function runs only if registered and granted. Ungranted is a `capability` error, unknown a `name` error.",
    ],
    "grant-is-for-one-id": ["CAP 11.1", "A grant covers the function with exactly that ID."],
    "arity-is-checked": ["CAP 11.2(1)", "A call with the wrong number of arguments is a catchable `argument` error."],
    "checks-precede-arguments": [
      "CAP 11.2(1)",
      "The name, the arity and the grant are checked before any argument is evaluated.",
    ],
    "user-binding-comes-first": ["CAP 11.1, 17", "A user's binding hides a builtin or host function of its name."],
    "descriptors-are-validated": [
      "CAP 11.1",
      "A name is an identifier of 1 to 64 bytes, min is at most max, max is at most 1024, and the audit policies are none or one for each argument.",
    ],
    "function-ids-are-unique": ["CAP 11.1", "Two functions in one registry cannot share an ID."],
  }),
  clauses(["CAP-AT-20", "TM-AT-22"], 2, {
    "catalog-views-agree": [
      "CAP 17",
      "The catalog, each backend and the generated documentation list the same names, arities and metadata.",
    ],
    "every-builtin-is-callable": [
      "CAP 17",
      "Each builtin of the language is in the catalog and works on each backend.",
    ],
    "builtin-arity-is-the-catalogs": ["CAP 17", "Each backend refuses the argument counts that the catalog excludes."],
    "nothing-else-is-callable": ["CAP 17, TM 10 (TM-022)", "A name that the catalog lacks is a `name` error."],
    "callable-names-do-not-collide": [
      "CAP 11.1, 17",
      "A host function named as a keyword, a builtin or another host function is a build error.",
      { also: ["TM-AT-13"] },
    ],
    "one-list-of-names": [
      "CAP 17",
      "The source holds one list of builtin names, from which the others derive.",
      { excluded: "It concerns how the source is arranged. Its effect, that all views agree, has cases." },
    ],
  }),
  clauses(["CAP-AT-21"], 2, {
    "values-cross-unchanged": ["CAP 11.1", "A callback is called once, and its arguments and result cross unchanged."],
    "callback-error-is-catchable": [
      "CAP 11.2(5)",
      "A callback's host error is a catchable `host` error, is not retried, and leaves the context usable.",
    ],
  }),
  clauses(["CAP-AT-21", "TM-AT-14"], 2, {
    "callback-panic-is-terminal": [
      "CAP 11.3",
      "A callback's panic is an InternalFailure that enters no handler and does not repeat the panic's text.",
      { also: ["TM-AT-16"] },
    ],
    "panic-poisons-its-context": ["CAP 11.3", "After a panic that context refuses further runs. Others still work."],
  }),
];

const secrecy = [
  clauses(["CAP-AT-22", "TM-AT-10"], 2, {
    "redaction-shows-no-content": [
      "CAP 11.3",
      "Omit shows nothing of a value, TypeOnly its type, LengthOnly its type and length; none shows content or a hash.",
    ],
    "redaction-policy-is-by-position": [
      "CAP 11.1",
      "Each argument and the result have their own policy; with none given it is Omit.",
    ],
    "secret-functions-use-omit": ["CAP 11.3", "A function that handles secrets uses Omit.", { excluded: HOSTS_DUTY }],
  }),
  clauses(["TM-AT-09"], 2, {
    "secret-reaches-no-ungranted-sink": [
      "TM 11",
      "A script that can read a secret cannot pass it to an output, file or function that it was not granted.",
    ],
    "errors-hold-no-values": ["TM 7(7)", "No error or trace quotes a value that the script read."],
    "configuration-shows-no-secret": [
      "TM 7(7)",
      "Neither a set nor a configuration error prints an environment value.",
    ],
  }),
  clauses(["TM-AT-23"], 2, {
    "error-text-holds-no-secret": [
      "TM 11",
      "An execution error's Debug and Display text hold neither the request's arguments nor the script's values.",
      { phase: 1 },
    ],
    "cause-stays-with-the-host": ["TM 10 (TM-023)", "The private cause of a host error appears in no public text."],
    "errors-hold-no-host-path": ["CAP 8.5, 13", "No denial or failure names a folder of the host."],
    "denied-names-no-target": ["CAP 13", "A terminal Denied holds neither the specifier nor any environment value."],
  }),
];

const contexts = [
  clauses(["TM-AT-20"], 1, {
    "request-does-not-outlive-its-run": [
      "TM 11",
      "One run's arguments are gone in the next, unless the script saved them.",
    ],
    "success-commits": ["CAP 15(6)", "What a Completed run did to the globals is there in the next."],
    "failure-rolls-back": ["CAP 15(6)", "After a RuntimeError the language state is as it was before the run."],
    "clear-user-state-clears": ["CAP 15(6)", "After `clear_user_state` no earlier global is left."],
    "contexts-are-apart": ["TM 7(5)", "Two contexts share no state."],
    "objects-belong-to-their-engine": [
      "TM 10 (TM-020)",
      "A script or context of another engine is refused before anything runs.",
    ],
  }),
  clauses(["TM-AT-20"], 2, {
    "exit-commits": ["CAP 15(6)", "An Exited run commits as a Completed one does."],
    "rollback-forgets-what-was-read": [
      "CAP 15(6)",
      "A failed run leaves no saved value or loaded module in the context. Its outward effects stay.",
    ],
    "authority-is-the-current-requests": [
      "CAP 15(5), TM 7(5)",
      "A run has its own request's authority: not that of an earlier run, of the link, or of the run that made a closure.",
    ],
  }),
  clauses(["TM-AT-17"], 1, {
    "tree-is-the-default": ["TM 7(6)", "An engine that is asked for no backend runs the tree-walker."],
    "vm-needs-its-opt-in": ["TM 7(6)", "The VM is refused without the opt-in for experimental backends."],
    "run-reports-its-backend": ["TM 7(4)", "A run uses the backend that was asked for, and says so."],
  }),
];

export default [authority, adapters, files, imports, callables, secrecy, contexts].flat(2) satisfies Clause[];
