/**
 * No secret reaches the sink. Searching finds only the encodings that one has thought of, so each script also runs
 * with a second secret of the same length: any part of the stream that changes with it has been derived from it.
 */

import { createHash } from "node:crypto";
import type { AuditEnvelope } from "../../../adapter/audit.ts";
import type { AuditValuePolicy } from "../../../adapter/names.ts";
import { eventsIn } from "../../../fakes/audit.ts";
import { tried } from "../../catalog/sites.ts";
import { type Session, Stop } from "../../drivers/embedding/session.ts";
import type { Header } from "../../header.ts";
import type { Scenario } from "../../rows/cases.ts";
import { leakFindings } from "../../rows/judge.ts";
import { completed } from "../../rows/outcomes.ts";
import type { Expectation, FunctionSpec } from "../../rows/schema.ts";
import { Audited, type Subject } from "./audited.ts";
import { hostCallsOf } from "./checker/host-calls.ts";

export interface Secret {
  /** A valid name and path component. */
  text: string;
  number: number;
}

/** They differ in every place, so that a fragment shows too. */
export const SECRET_PAIR: [Secret, Secret] = [
  { text: "hunter2_9f4c1ab7e3d5", number: 7_319_246_805 },
  { text: "Swordfish0e62cd18ab4", number: 8_542_073_169 },
];

export interface SecretUse {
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

export function searchStream(session: Session, events: AuditEnvelope[], { text, number }: Secret): void {
  const hashes = ["sha256", "sha1", "md5"].map((algorithm) => createHash(algorithm).update(text).digest("hex"));
  const sought = [text, String(number), ...hashes];
  session.findings.push(...leakFindings("the audit stream", JSON.stringify(events, null, 1), sought));
}

async function expectHidden(
  session: Session,
  { subject, outcome, undigested = false, register, callsNothing }: SecretUse,
): Promise<void> {
  await session.build({ register, audit: {} });
  let runs = 0;
  const leavesWith = async (secret: Secret): Promise<Map<string, unknown>> => {
    const context = await session.createContext(`context#${++runs}`);
    const audited = await Audited.prepare(session, subject(secret), context);
    const seen = await audited.finish();
    // Before the run is judged, because a stream that is unsound can still leak.
    searchStream(session, eventsIn(seen.calls, audited.prepared.request.executionId), secret);
    session.given(seen, { outcome: outcome ?? completed });
    if (session.findings.length > 0) throw new Stop("fail");
    const stream = audited.check();
    if (!callsNothing && hostCallsOf(stream).length === 0) {
      session.check("set-up audit", false, "the host call that carries the secret", "no host call");
      throw new Stop("blocked");
    }
    return leavesOf(stream.events, undigested);
  };
  const [one, other] = [await leavesWith(SECRET_PAIR[0]), await leavesWith(SECRET_PAIR[1])];
  const changed = [...new Set([...one.keys(), ...other.keys()])].filter((place) => one.get(place) !== other.get(place));
  if (changed.length === 0) return;
  // An engine may add fields of its own that change from run to run.
  const [oneAgain, otherAgain] = [await leavesWith(SECRET_PAIR[0]), await leavesWith(SECRET_PAIR[1])];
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

export const SECRET_ARGUMENT = "args()[0]";
export const secretArguments = ({ text, number }: Secret): string[] => [text, String(number)];

export function callingWithSecret(
  policy: AuditValuePolicy | undefined,
  more: (secret: Secret) => Partial<Subject> = () => ({}),
): SecretUse {
  const audits = policy && { argumentAudit: [policy, policy, policy], resultAudit: policy };
  const script = tried(`vault(${SECRET_ARGUMENT}, to_int(args()[1]), [{${SECRET_ARGUMENT}: [${SECRET_ARGUMENT}]}])`);
  return {
    register: [{ name: "vault", arity: { kind: "Exact", count: 3 }, returns: "arguments", ...audits }],
    undigested: true,
    subject: (secret) => ({ script, args: secretArguments(secret), grant: { functions: ["vault"] }, ...more(secret) }),
  };
}

export function answeringWithSecret(
  reply: (secret: Secret) => Omit<NonNullable<Subject["inject"]>[number], "method">,
): SecretUse {
  return callingWithSecret("LengthOnly", (secret) => ({ inject: [{ method: "function.call", ...reply(secret) }] }));
}

export function secretCases({ name: prefix, ...header }: Header, uses: Record<string, SecretUse>): Scenario[] {
  return Object.entries(uses).map(([name, use]) => ({
    ...header,
    name: `audit/${prefix}/${name}`,
    play: (session) => expectHidden(session, use),
  }));
}
