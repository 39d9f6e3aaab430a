import { operationNamed } from "../../../harness/catalog/operations.ts";
import { cases, lines, runtimeError } from "../../../harness/rows/index.ts";
import { grantedCase } from "../../twins.ts";

const SECRET = "hunter2-a41b06c3";

export default cases(
  "TM-AT-09",
  ["print(secret)", 'write_file("f", secret)', "mkdir(secret)"].map((call) => ({
    name: `env-alone/to-${call.slice(0, call.indexOf("("))}`,
    clause: "secret-reaches-no-ungranted-sink",
    twin: grantedCase(operationNamed("env")),
    grant: { env: { TOKEN: { value: SECRET, classification: "Secret" } } },
    watchProcess: true,
    script: lines('let secret = env("TOKEN")', call),
    expect: { outcome: [runtimeError("capability"), runtimeError("sandbox")], hidden: [SECRET] },
    cli: true,
  })),
);
