/** No body, path or error text reaches the sink. */

import { join } from "node:path";
import { hostError } from "../../../fakes/host.ts";
import { FILE_READERS, FILE_WRITERS } from "../../../harness/catalog/builtins.ts";
import { folder, folderListing } from "../../../harness/catalog/host.ts";
import { MODULE, mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { writeTree } from "../../../harness/disk.ts";
import { Session } from "../../../harness/drivers/embedding/session.ts";
import { audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import {
  answeringWithSecret,
  SECRET_ARGUMENT,
  SECRET_PAIR,
  type Secret,
  type SecretUse,
  searchStream,
  secretArguments,
  secretCases,
} from "../../../harness/models/audit/secrets.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { product } from "../../../harness/rows/index.ts";
import { internalFailure, linkError, runtimeError } from "../../../harness/rows/outcomes.ts";
import { lines } from "../../../harness/rows/script.ts";
import { QUIET } from "../../twins.ts";

function bodies(script: string, grant: (secret: Secret) => Subject["grant"]): SecretUse {
  return { subject: (secret) => ({ script, args: secretArguments(secret), grant: grant(secret) }) };
}

function fromEnv(classification: "Sensitive" | "Secret"): SecretUse {
  return bodies('env("TOKEN")', ({ text }) => ({ env: { TOKEN: { value: text, classification } } }));
}

const WRITES = product({ name: FILE_WRITERS, path: ["f", "@other/f"] }).map(({ name, path }) =>
  tried(`${name}("${path}", ${SECRET_ARGUMENT})`),
);

const BODIES: Record<string, SecretUse> = {
  // A Public value is the host's to disclose.
  "env-sensitive": fromEnv("Sensitive"),
  "env-secret": { ...fromEnv("Secret"), undigested: true },
  stdin: bodies("input()", ({ text }) => ({ stdin: `${text}\n` })),
  stdout: bodies(`print(${SECRET_ARGUMENT})`, () => ({ stdout: true })),
  "stdout-denied": bodies(tried(`print(${SECRET_ARGUMENT})`), () => ({})),
  "file-read": bodies(lines(...FILE_READERS.map((name) => `${name}("f")`)), ({ text }) => folder({ f: text })),
  "file-written": bodies(lines(...WRITES), () => ({ mounts: { default: mount() } })),
  "entry-name": bodies('list_dir("d")', ({ text }) => folderListing([text])),
  source: { subject: ({ text }) => ({ script: `let token = "${text}"` }), callsNothing: true },
  "module-source": {
    subject: ({ text }) => ({
      script: `import "${MODULE}"`,
      grant: { modules: { [MODULE]: { source: `let token = "${text}"`, classification: "Secret" } } },
      polled: "unlinked",
    }),
  },
};

const PATHS: Record<string, SecretUse> = Object.fromEntries(
  PATH_ARGUMENTS.map(({ name, call }) => {
    const paths = [
      SECRET_ARGUMENT,
      `${SECRET_ARGUMENT} + "/f"`,
      `"@other/" + ${SECRET_ARGUMENT}`,
      `"@bare/" + ${SECRET_ARGUMENT}`,
      `${SECRET_ARGUMENT} + "//f"`,
    ];
    const grant = { mounts: { default: mount(), bare: mount(["Import"]) } };
    return [name, bodies(lines(...paths.map((path) => tried(call(path)))), () => grant)];
  }),
);

/** A Secret module that holds the secret in a literal, and that cannot be linked or run. */
function inABadModule(source: (literal: string) => string, outcome: SecretUse["outcome"]): SecretUse {
  return {
    subject: ({ text }) => ({
      script: `import "${MODULE}"`,
      grant: { modules: { [MODULE]: { source: source(`"${text}"`), classification: "Secret" } } },
      polled: "unlinked",
    }),
    outcome,
  };
}

const ERRORS: Record<string, SecretUse> = {
  "invalid-module": inABadModule((literal) => `let ${literal} = 1`, linkError()),
  "import-cycle": inABadModule((literal) => lines(`let token = ${literal}`, `import "${MODULE}"`), linkError()),
  "failing-module": inABadModule((literal) => `to_int(${literal})`, runtimeError()),
  "value-in-a-message": {
    ...bodies("[][to_int(args()[1])]", () => ({})),
    outcome: runtimeError("index"),
    callsNothing: true,
  },
  "cause-of-a-host-error": answeringWithSecret(({ text }) => ({ reply: { ...hostError("unavailable"), cause: text } })),
  "panic-message": {
    ...answeringWithSecret(({ text }) => ({ orders: [{ order: "panic", message: text }] })),
    outcome: internalFailure,
  },
};

const DIGESTED: Subject = {
  script: lines(
    ...['"f"', '"d/g"', '"f"'].map((path) => `path_exists(${path})`),
    tried('read_file("@other/f")'),
    'print("f")',
  ),
  grant: { stdout: true, mounts: { default: mount() } },
};

/** The digests of each host call. */
async function digestsOf(session: Session): Promise<string[][]> {
  const stream = await audit(session, DIGESTED);
  return hostCallsOf(stream).map(({ started, decisions, finished }) =>
    [...started.request, ...decisions.flatMap(({ resource }) => resource), ...(finished?.response ?? [])]
      .filter(({ form }) => form === "HmacSha256")
      .map(({ value }) => value ?? ""),
  );
}

export default cases("TM-AT-10", [
  ...secretCases({ name: "body", clause: "audit-omits-bodies", twin: QUIET }, BODIES),
  ...secretCases({ name: "path", clause: "audit-hides-paths", twin: QUIET }, PATHS),
  ...secretCases({ name: "error", clause: "audit-omits-error-text", twin: QUIET }, ERRORS),
  {
    name: "audit/path/of-the-host",
    clause: "audit-hides-paths",
    twin: QUIET,
    async play(session) {
      const [secret] = SECRET_PAIR;
      const osPath = join(session.context.scratch(), secret.text);
      writeTree(osPath, { f: "alpha" });
      const script = lines('read_file("f")', tried('read_file("f/below")'), tried('remove("f")'));
      const { events } = await audit(session, {
        script,
        grant: { mounts: { default: { operations: ["Read"], osPath } } },
      });
      searchStream(session, events, secret);
    },
  },
  {
    name: "audit/path/digests-need-a-key",
    clause: "audit-digests-are-keyed",
    twin: QUIET,
    incomparable: true,
    async play(session) {
      const digests = await digestsOf(session);
      const [first = [], second = [], third = []] = digests;
      session.equal("digests of one path", third, first);
      if (first.length > 0) session.check("digests of two paths", `${first}` !== `${second}`, "different", "the same");
      // Whatever a second engine can repeat from the same public inputs, a guesser can too.
      const repeated = (await digestsOf(await Session.open(session.context)))
        .flat()
        .find((digest) => digests.flat().includes(digest));
      session.check("digest in a second engine", !repeated, "another one, under that engine's own key", "the same");
    },
  },
]);
