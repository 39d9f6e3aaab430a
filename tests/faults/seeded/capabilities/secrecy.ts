import { after, fault } from "../../fault.ts";
import { FILES, LINKER, PROCESS, PROJECTION, REMEMBER_GRANTS } from "./places.ts";

const REDACTION = "capabilities/redaction.ts";
const SHAPE = "const { type, length } = shapeOf(value);";

export default [
  fault("type-only-shows-the-length", "redaction-shows-no-content", [REDACTION, 'policy === "TypeOnly" || ', ""]),
  fault(
    "length-only-adds-a-hash",
    "redaction-shows-no-content",
    after(
      REDACTION,
      SHAPE,
      'if (policy === "LengthOnly" && type === "Str") return "Str" + length + "#" + (value.charCodeAt(0) % 16);',
    ),
  ),
  fault(
    "dict-keys-are-shown",
    "redaction-shows-no-content",
    after(REDACTION, SHAPE, 'if (value instanceof Map) return "Dict of " + [...value.keys()];'),
  ),
  fault("default-policy-is-type-only", "redaction-policy-is-by-position", [REDACTION, '?? "Omit"', '?? "TypeOnly"']),
  fault("first-policy-serves-all-arguments", "redaction-policy-is-by-position", [
    REDACTION,
    "argumentAudit[index]",
    "argumentAudit[0]",
  ]),
  fault("environment-brings-an-earlier-stdout", "secret-reaches-no-ungranted-sink", REMEMBER_GRANTS, [
    PROCESS,
    'authorize(runtime.invocation.grants, "Stdout")',
    'authorize(runtime.invocation[runtime.invocation.grants.Environment ? "earlier" : "grants"], "Stdout")',
  ]),
  fault("type-error-quotes-the-argument", "errors-hold-no-values", [
    "builtins/builtin.ts",
    "expected, typeName(actual))",
    "expected, actual?.text ?? typeName(actual))",
  ]),
  fault("bad-path-is-quoted", "errors-hold-no-values", [
    FILES,
    "throw errors.malformedPath();",
    'throw Object.assign(errors.malformedPath(), { message: "bad path: " + text });',
  ]),
  fault("config-error-quotes-the-value", "configuration-shows-no-secret", [
    "capabilities/environment.ts",
    '"value_contains_nul"',
    '"value_contains_nul: " + value',
  ]),
  fault("conversion-error-quotes-the-text", "error-text-holds-no-secret", [
    "builtins/conversions.ts",
    '"Int", NOT_A_NUMBER)',
    '"Int", value.text)',
  ]),
  fault("host-error-shows-its-cause", "cause-stays-with-the-host", [
    PROJECTION,
    "result.error.toHostError().code",
    "result.error.cause ?? result.error.toHostError().code",
  ]),
  fault(
    "os-failure-names-the-root",
    "errors-hold-no-host-path",
    [
      "adapter/proxies.ts",
      "openOsDirectory(",
      "((path, ...rest) => ((globalThis.root = path), openOsDirectory(path, ...rest)))(",
    ],
    [PROJECTION, "result.error.toHostError().code", 'result.error.toHostError().code + " in " + globalThis.root'],
  ),
  fault("denied-names-the-specifier", "denied-names-no-target", [
    LINKER,
    'operation: "import" }',
    'operation: "import " + specifier }',
  ]),
];
