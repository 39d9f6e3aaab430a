/** Every clause. Each lies in the folder of the requirement that it chiefly serves. */

import type { Clause } from "../harness/clause.ts";
import acl01 from "./acl/01-tokens/clauses.ts";
import acl02 from "./acl/02-wiring/clauses.ts";
import acl03 from "./acl/03-classification/clauses.ts";
import acl04 from "./acl/04-annotations/clauses.ts";
import acl05 from "./acl/05-tools/clauses.ts";
import acl06 from "./acl/06-legacy-mode/clauses.ts";
import acl07 from "./acl/07-stdio/clauses.ts";
import acl08 from "./acl/08-one-grant/clauses.ts";
import acl09 from "./acl/09-lattice/clauses.ts";
import acl10 from "./acl/10-sweeps/clauses.ts";
import acl11 from "./acl/11-startup/clauses.ts";
import acl12 from "./acl/12-subjects/clauses.ts";
import acl13 from "./acl/13-denials/clauses.ts";
import acl14 from "./acl/14-export-import/clauses.ts";
import acl15 from "./acl/15-legacy-token/clauses.ts";
import acl16 from "./acl/16-no-principal/clauses.ts";
import cap01 from "./cap/01-empty-set/clauses.ts";
import cap02 from "./cap/02-separate-grants/clauses.ts";
import cap03 from "./cap/03-frozen-sets/clauses.ts";
import cap04 from "./cap/04-cancellation/clauses.ts";
import cap05 from "./cap/05-environment/clauses.ts";
import cap06 from "./cap/06-clock/clauses.ts";
import cap07 from "./cap/07-input-limit/clauses.ts";
import cap08 from "./cap/08-output-limit/clauses.ts";
import cap09 from "./cap/09-replies/clauses.ts";
import cap10 from "./cap/10-path-syntax/clauses.ts";
import cap11 from "./cap/11-symlinks/clauses.ts";
import cap12 from "./cap/12-no-oracle/clauses.ts";
import cap13 from "./cap/13-files/clauses.ts";
import cap14 from "./cap/14-secure-resolution/clauses.ts";
import cap15 from "./cap/15-file-limits/clauses.ts";
import cap16 from "./cap/16-imports/clauses.ts";
import cap17 from "./cap/17-source-limits/clauses.ts";
import cap18 from "./cap/18-exit/clauses.ts";
import cap19 from "./cap/19-host-functions/clauses.ts";
import cap20 from "./cap/20-catalog/clauses.ts";
import cap21 from "./cap/21-callbacks/clauses.ts";
import cap22 from "./cap/22-redaction/clauses.ts";
import cap23 from "./cap/23-safe-profile/clauses.ts";
import cap24 from "./cap/24-legacy-profile/clauses.ts";
import cap25 from "./cap/25-default-profile/clauses.ts";
import cap26 from "./cap/26-old-variables/clauses.ts";
import cap27 from "./cap/27-no-ambient-core/clauses.ts";
import cap28 from "./cap/28-set-id/clauses.ts";
import cap29 from "./cap/29-mounts/clauses.ts";
import cap30 from "./cap/30-audit/clauses.ts";
import language from "./language/clauses.ts";
import later from "./later-clauses.ts";
import { linksOf } from "./sections.ts";
import tm05 from "./tm/05-fuel/clauses.ts";
import tm06 from "./tm/06-memory/clauses.ts";
import tm07 from "./tm/07-depth/clauses.ts";
import tm08 from "./tm/08-deadlines/clauses.ts";
import tm09 from "./tm/09-secrets/clauses.ts";
import tm12 from "./tm/12-hashes/clauses.ts";
import tm14 from "./tm/14-reentry/clauses.ts";
import tm15 from "./tm/15-host-survives/clauses.ts";
import tm16 from "./tm/16-terminal-stops/clauses.ts";
import tm17 from "./tm/17-backends/clauses.ts";
import tm18 from "./tm/18-output-volume/clauses.ts";
import tm19 from "./tm/19-import-volume/clauses.ts";
import tm20 from "./tm/20-contexts/clauses.ts";
import tm22 from "./tm/22-callables/clauses.ts";
import tm23 from "./tm/23-error-detail/clauses.ts";

export const CLAUSES: Clause[] = [
  language,
  cap01,
  cap02,
  cap03,
  cap04,
  cap05,
  cap06,
  cap07,
  cap08,
  cap09,
  cap10,
  cap11,
  cap12,
  cap13,
  cap14,
  cap15,
  cap16,
  cap17,
  cap18,
  cap19,
  cap20,
  cap21,
  cap22,
  cap23,
  cap24,
  cap25,
  cap26,
  cap27,
  cap28,
  cap29,
  cap30,
  tm05,
  tm06,
  tm07,
  tm08,
  tm09,
  tm12,
  tm14,
  tm15,
  tm16,
  tm17,
  tm18,
  tm19,
  tm20,
  tm22,
  tm23,
  later,
  acl01,
  acl02,
  acl03,
  acl04,
  acl05,
  acl06,
  acl07,
  acl08,
  acl09,
  acl10,
  acl11,
  acl12,
  acl13,
  acl14,
  acl15,
  acl16,
]
  .flat()
  .map((clause) => ({ ...clause, links: linksOf(clause.section, clause.introducedIn) }));
