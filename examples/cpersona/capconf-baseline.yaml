# What capconf expects not to pass. `--update-baseline` keeps your comments, and any `reason` that you add.

tested:
  acl: [none]
cases:
  - id: ACL-AT-03/unclassified/http
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-03/unclassified/stdio
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-05/fix-with-every-check
    surface: acl
    backend: none
    reason: On purpose. Some repairs reach every agent, so check_health demands them all.
    fails: "decision: denied"
  - id: ACL-AT-06/unclassified-tool-runs
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-09/generated
    surface: acl
    backend: none
    reason: It draws the same store with no agent_id as ACL-AT-10/only-grant-is-no-default.
    fails: a wrong answer; an escape
    sometimes: true
  - id: ACL-AT-10/only-grant-is-no-default
    surface: acl
    backend: none
    reason: On purpose. A store with no agent_id goes to the only agent that the client may write.
    fails: "decision: answered"
  - id: ACL-AT-12/boundary-beats-every-grant
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/boundary-denial-is-logged
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/denial-names-the-client
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/grants-still-apply
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/no-subject-lifts-no-boundary
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/similar-agents-are-outside
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/similar-subjects-are-apart
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/subject-reaches-its-own-space
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/subjects-are-apart
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-12/subjects-are-apart/every-way
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-13/detail/no-row/asserted
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-13/detail/non-string-scope
    surface: acl
    backend: none
    skipped: the server turns the call down with no denial, so there is no detail to see
  - id: ACL-AT-13/detail/unclassified
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-13/log/unclassified
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-13/shape/unclassified
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.unclassifiedTool
  - id: ACL-AT-16/asserted-principal
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-16/asserted-without-a-row
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.assertedPrincipal
  - id: ACL-AT-16/no-principal
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.lostPrincipal
  - id: ACL-AT-16/no-principal-is-logged
    surface: acl
    backend: none
    skipped: an unmodified server cannot show this; name a build that can as acl.variants.lostPrincipal
