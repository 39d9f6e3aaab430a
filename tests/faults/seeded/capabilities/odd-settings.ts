/** Faults in sets, snapshots and registries that need an unusual setting, or an unusual order of use. */
import { after, before, fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";

const SET = "capabilities/set.ts";
const ENVIRONMENT = "capabilities/environment.ts";
const REGISTRY = "capabilities/registry.ts";
const CLONES = "return new CapabilitySet(grantsOf(this));";
const TAKES_ITS_ID = "this.id = capabilitySetId(grants);";

export default [
  fault("clone-is-made-from-the-builder", "built-set-is-frozen", [
    SET,
    TAKES_ITS_ID,
    `${TAKES_ITS_ID}\nObject.defineProperty(this, "clone", { value: () => new CapabilitySet(grants) });`,
  ]),
  fault(
    "set-id-is-worked-out-on-first-use",
    "built-set-is-frozen",
    [SET, "readonly id: string;", "declare readonly id: string;"],
    [SET, TAKES_ITS_ID, 'let id; Object.defineProperty(this, "id", { get: () => (id ??= capabilitySetId(grants)) });'],
  ),
  fault("clone-loses-its-resolver", "clone-is-the-same-authority", [
    SET,
    CLONES,
    "return new CapabilitySet({ ...grantsOf(this), ModuleResolver: undefined });",
  ]),
  fault("empty-snapshot-is-not-contained", "set-contains-what-was-granted", [
    SET,
    "return grantsOf(this)[kind] !== undefined;",
    `if (kind === "Environment") return grantsOf(this).Environment?.entries().length > 0;
     return grantsOf(this)[kind] !== undefined;`,
  ]),
  fault(
    "import-mount-counts-as-a-resolver",
    "set-contains-what-was-granted",
    before(
      SET,
      "return grantsOf(this)[kind] !== undefined;",
      `const imports = grantsOf(this).Filesystem?.roots().some(({ operations }) => operations.includes("Import"));
       if (kind === "ModuleResolver" && imports) return true;`,
    ),
  ),
  fault(
    "protected-entry-is-trusted",
    "environment-entries-are-validated",
    after(
      ENVIRONMENT,
      'checkIdentifier("environment_key", key, MAX_KEY_BYTES);',
      `if (isProtectedKey(key) && classification === "Secret") {
         this.#entries.set(key, { key, value, classification });
         continue;
       }`,
    ),
  ),
  fault("key-with-an-empty-value-may-repeat", "environment-entries-are-validated", [
    ENVIRONMENT,
    "this.#entries.has(key)",
    "this.#entries.get(key)?.value",
  ]),
  fault("set-id-leaves-out-protected-keys", "set-id-encoding", [
    "capabilities/set-id.ts",
    "snapshot.entries().sort(",
    'snapshot.entries().filter(({ key }) => !key.startsWith("TSUMUGI_")).sort(',
  ]),
  fault("config-error-hides-only-secret-values", "configuration-shows-no-secret", [
    ENVIRONMENT,
    '"protected_key_must_be_secret"',
    '"protected_key_must_be_secret: " + key + "=" + value',
  ]),
  fault("function-name-may-hold-a-dollar", "descriptors-are-validated", [
    REGISTRY,
    "!isIdentifier(name)",
    "!/^[A-Za-z_$][\\w$]*$/.test(name)",
  ]),
  fault("range-up-to-zero-is-not-checked", "descriptors-are-validated", [REGISTRY, "min > max", "max && min > max"]),
  fault("name-clash-ignores-case", "descriptors-are-validated", [
    REGISTRY,
    "BUILTINS.has(name)",
    "BUILTINS.has(name.toLowerCase())",
  ]),
] satisfies Fault[];
