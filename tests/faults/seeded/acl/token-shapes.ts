/** A static token is taken for the kind of credential or value that it looks like. */

import { aclFile, before, fault, identity, serve } from "../../../acl/patches.ts";
import type { Edit } from "../../patch.ts";

const NAMES = "token-names-its-client";
const UNKNOWN = "unknown-token-gets-401";

const onPresented = (code: string): Edit => before(identity("const presented = digest(token);", code));
const normalised = (code: string): Edit => identity(".update(token)", `.update(${code})`);

export default [
  fault("token-in-three-parts-is-left-to-the-issuer", NAMES, onPresented('if (token.split(".").length === 3) return;')),
  fault("token-with-a-jose-header-is-left-to-the-issuer", NAMES, onPresented('if (token.startsWith("eyJ")) return;')),
  fault(
    "token-in-hexadecimal-is-taken-for-a-digest",
    NAMES,
    identity(
      "expected: digest(token)",
      'expected: /^[0-9a-f]{64}$/.test(token) ? Buffer.from(token, "hex") : digest(token)',
    ),
  ),
  fault(
    "token-claims-outrank-its-row",
    NAMES,
    before(
      identity(
        "return matched;",
        `const claimed = /"client_id":"(\\w+)"/.exec(Buffer.from(token.split(".")[1] ?? "", "base64url").toString())?.[1];
         if (matched && claimed) return { clientId: claimed };`,
      ),
    ),
  ),
  fault(
    "variable-of-digits-becomes-a-number",
    NAMES,
    aclFile("  return value;\n", "  return /^\\d+$/.test(value) ? String(Number(value)) : value;\n"),
  ),
  fault("uuid-token-ignores-case", UNKNOWN, normalised("/^[0-9a-f-]{36}$/i.test(token) ? token.toLowerCase() : token")),
  fault("key-prefix-is-not-compared", UNKNOWN, normalised('token.replace(/^sk-\\w+-/, "")')),
  fault(
    "unknown-jwt-is-an-internal-error",
    UNKNOWN,
    serve(
      "byToken(request) ?? resolver?.(request)",
      'byToken(request) ?? (/ eyJ/.test(request.headers.authorization ?? "") ? resolver!(request) : resolver?.(request))',
    ),
  ),
];
