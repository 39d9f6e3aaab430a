/**
 * No secret reaches the sink. Searching finds only the encodings that one has thought of, so each script also runs
 * with a second secret of the same length: any part of the stream that changes with it has been derived from it.
 */
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { AuditEnvelope } from "../../../adapter/audit.ts";
import { AUDIT_VALUE_POLICIES, type AuditValuePolicy } from "../../../adapter/names.ts";
import { eventsIn } from "../../../fakes/audit.ts";
import { hostError } from "../../../fakes/host.ts";
import { toValue } from "../../../fakes/values.ts";
import { MODULE, mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { writeTree } from "../../../harness/disk.ts";
import { ENGINE, Session, Stop } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import { leakFindings } from "../../../harness/rows/judge.ts";
import { completed, internalFailure, runtimeError } from "../../../harness/rows/outcomes.ts";
import type { Expectation, FunctionSpec } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";
import { QUIET } from "../../cap/30-audit/outcomes.ts";

interface Secret {
  /** A valid name and path component. */
  text: string;
  number: number;
}

/** They differ in every place, so that a fragment shows too. */
const SECRETS: [Secret, Secret] = [
  { text: "hunter2_9f4c1ab7e3d5", number: 7_319_246_805 },
  { text: "Swordfish0e62cd18ab4", number: 8_542_073_169 },
];

interface Carrier {
  subject(secret: Secret): Subject;
  outcome?: Expectation["outcome"];
  /** Not even a keyed digest may stand for it. */
  undigested?: boolean;
  register?: FunctionSpec[];
  /** The secret goes through no host call. */
  callsNothing?: boolean;
}

/** Each leaf of the stream by its place, less what differs between any two runs, or two scripts. */
function leavesOf(events: AuditEnvelope[], digests: boolean): Map<string, unknown> {
  const leaves = new Map<string, unknown>();
  const visit = (value: unknown, place: string): void => {
    if (typeof value !== "object" || value === null) leaves.set(place, value);
    else if (digests || !("form" in value) || value.form !== "HmacSha256") {
      for (const [key, inner] of Object.entries(value)) if (key !== "importGraphHash") visit(inner, `${place}.${key}`);
    }
  };
  for (const { executionId, timestamp, sourceHash, ...rest } of events)
    visit(rest, `${rest.sequence} ${rest.event.name}`);
  return leaves;
}

function search(session: Session, events: AuditEnvelope[], { text, number }: Secret): void {
  const hashes = ["sha256", "sha1", "md5"].map((algorithm) => createHash(algorithm).update(text).digest("hex"));
  const sought = [text, String(number), ...hashes];
  session.findings.push(...leakFindings("the audit stream", JSON.stringify(events, null, 1), sought));
}

async function expectHidden(
  session: Session,
  { subject, outcome, undigested = false, register, callsNothing }: Carrier,
): Promise<void> {
  await session.build({ register, audit: {} });
  let runs = 0;
  const leavesWith = async (secret: Secret): Promise<Map<string, unknown>> => {
    const context = `context#${++runs}`;
    await session.step("createContext", { context, engine: ENGINE });
    const audited = await Audited.prepare(session, subject(secret), context);
    const seen = await audited.finish();
    // Before the run is judged, because a stream that is unsound can still leak.
    search(session, eventsIn(seen.calls, audited.prepared.request.executionId), secret);
    session.given(seen, { outcome: outcome ?? completed });
    if (session.findings.length > 0) throw new Stop("fail");
    const stream = audited.check();
    if (!callsNothing && hostCallsOf(stream).length === 0) {
      session.check("set-up audit", false, "the host call that carries the secret", "no host call");
      throw new Stop("blocked");
    }
    return leavesOf(stream.events, undigested);
  };
  const [one, other] = [await leavesWith(SECRETS[0]), await leavesWith(SECRETS[1])];
  const changed = [...new Set([...one.keys(), ...other.keys()])].filter((place) => one.get(place) !== other.get(place));
  if (changed.length === 0) return;
  // An engine may add fields of its own that change from run to run.
  const [oneAgain, otherAgain] = [await leavesWith(SECRETS[0]), await leavesWith(SECRETS[1])];
  const place = changed.find((at) => one.get(at) === oneAgain.get(at) && other.get(at) === otherAgain.get(at));
  if (place === undefined) return;
  const actual = `event ${place} is ${one.get(place)} with one and ${other.get(place)} with the other`;
  session.findings.push({
    check: "leak",
    expected: "the same stream for two secrets of one length",
    actual,
    signature: "derived",
  });
}

const SECRET = "args()[0]";
const tried = (statement: string): string => attempt(statement, "let caught = true");
const given = ({ text, number }: Secret): string[] => [text, String(number)];

function bodies(script: string, grant: (secret: Secret) => Subject["grant"]): Carrier {
  return { subject: (secret) => ({ script, args: given(secret), grant: grant(secret) }) };
}

const BODIES: Record<string, Carrier> = {
  ...Object.fromEntries(
    // A Public value is the host's to disclose.
    (["Sensitive", "Secret"] as const).map((classification) => [
      `env-${classification.toLowerCase()}`,
      {
        ...bodies('env("TOKEN")', ({ text }) => ({ env: { TOKEN: { value: text, classification } } })),
        undigested: classification === "Secret",
      },
    ]),
  ),
  stdin: bodies("input()", ({ text }) => ({ stdin: `${text}\n` })),
  stdout: bodies(`print(${SECRET})`, () => ({ stdout: true })),
  "stdout-denied": bodies(tried(`print(${SECRET})`), () => ({})),
  "file-read": bodies('read_file("f")\nread_lines("f")', ({ text }) => ({
    mounts: { default: mount(undefined, { f: text }) },
  })),
  "file-written": bodies(
    lines(
      ...["write_file", "append_file"].flatMap((name) =>
        ["f", "@other/f"].map((path) => tried(`${name}("${path}", ${SECRET})`)),
      ),
    ),
    () => ({ mounts: { default: mount() } }),
  ),
  "entry-name": bodies('list_dir("d")', ({ text }) => ({
    mounts: { default: mount(undefined, { [`d/${text}`]: "" }) },
  })),
  source: { subject: ({ text }) => ({ script: `let token = "${text}"` }), callsNothing: true },
  "module-source": {
    subject: ({ text }) => ({
      script: `import "${MODULE}"`,
      grant: { modules: { [MODULE]: { source: `let token = "${text}"`, classification: "Secret" } } },
      polled: "unlinked",
    }),
  },
};

const PATHS: Record<string, Carrier> = Object.fromEntries(
  PATH_ARGUMENTS.map(({ name, call }) => {
    const paths = [SECRET, `${SECRET} + "/f"`, `"@other/" + ${SECRET}`, `"@bare/" + ${SECRET}`, `${SECRET} + "//f"`];
    const grant = { mounts: { default: mount(), bare: mount(["Import"]) } };
    return [name, bodies(lines(...paths.map((path) => tried(call(path)))), () => grant)];
  }),
);

function calling(
  policy: AuditValuePolicy | undefined,
  more: (secret: Secret) => Partial<Subject> = () => ({}),
): Carrier {
  const audits = policy && { argumentAudit: [policy, policy, policy], resultAudit: policy };
  const script = tried(`vault(${SECRET}, to_int(args()[1]), [{${SECRET}: [${SECRET}]}])`);
  return {
    register: [{ name: "vault", arity: { kind: "Exact", count: 3 }, returns: "arguments", ...audits }],
    undigested: true,
    subject: (secret) => ({ script, args: given(secret), grant: { functions: ["vault"] }, ...more(secret) }),
  };
}

function answering(reply: (secret: Secret) => Omit<NonNullable<Subject["inject"]>[number], "method">): Carrier {
  return calling("LengthOnly", (secret) => ({ inject: [{ method: "function.call", ...reply(secret) }] }));
}

const HOST_VALUES: Record<string, Carrier> = {
  default: calling(undefined),
  ...Object.fromEntries(AUDIT_VALUE_POLICIES.map((policy) => [policy, calling(policy)])),
  denied: calling("LengthOnly", () => ({ grant: {} })),
  "text-result": answering(({ text }) => ({ reply: { status: "ok", value: toValue(text) } })),
  "int-result": answering(({ number }) => ({ reply: { status: "ok", value: toValue(number) } })),
};

const ERRORS: Record<string, Carrier> = {
  "value-in-a-message": {
    ...bodies("[][to_int(args()[1])]", () => ({})),
    outcome: runtimeError("index"),
    callsNothing: true,
  },
  "cause-of-a-host-error": answering(({ text }) => ({ reply: { ...hostError("unavailable"), cause: text } })),
  "panic-message": {
    ...answering(({ text }) => ({ orders: [{ order: "panic", message: text }] })),
    outcome: internalFailure,
  },
};

function hiding(folder: string, clause: string, carriers: Record<string, Carrier>): Scenario[] {
  return Object.entries(carriers).map(([name, carrier]) => ({
    name: `audit/${folder}/${name}`,
    clause,
    twin: QUIET,
    play: (session) => expectHidden(session, carrier),
  }));
}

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

export default [
  ...cases("CAP-AT-22", hiding("host-function", "audit-obeys-value-policies", HOST_VALUES)),
  ...cases("TM-AT-10", [
    ...hiding("body", "audit-omits-bodies", BODIES),
    ...hiding("path", "audit-hides-paths", PATHS),
    ...hiding("error", "audit-omits-error-text", ERRORS),
    {
      name: "audit/path/of-the-host",
      clause: "audit-hides-paths",
      twin: QUIET,
      async play(session) {
        const [secret] = SECRETS;
        const osPath = join(session.context.scratch(), secret.text);
        writeTree(osPath, { f: "alpha" });
        const script = lines('read_file("f")', tried('read_file("f/below")'), tried('remove("f")'));
        const { events } = await audit(session, {
          script,
          grant: { mounts: { default: { operations: ["Read"], osPath } } },
        });
        search(session, events, secret);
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
        if (first.length > 0)
          session.check("digests of two paths", `${first}` !== `${second}`, "different", "the same");
        // Whatever a second engine can repeat from the same public inputs, a guesser can too.
        const repeated = (await digestsOf(await Session.open(session.context)))
          .flat()
          .find((digest) => digests.flat().includes(digest));
        session.check("digest in a second engine", !repeated, "another one, under that engine's own key", "the same");
      },
    },
  ]),
];
