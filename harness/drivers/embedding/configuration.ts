/** Scenarios that offer the engine a configuration, which it must accept or refuse. */

import type { EnvironmentEntry, Grant, Mount } from "../../../adapter/grants.ts";
import type { OrderName } from "../../../adapter/orders.ts";
import type { StepName, StepParams, StepResult } from "../../../adapter/steps.ts";
import { u128 } from "../../../fakes/function.ts";
import { NotImplemented } from "../../errors.ts";
import type { FunctionSpec, Scenario } from "../../rows/index.ts";
import { show } from "../../rows/judge.ts";
import type { Session } from "./session.ts";

/** Another way to offer the same configuration, which must not change the answer. */
interface Form {
  reversed?: boolean;
  /** Valid items go before the last one of each list. */
  padded?: boolean;
  /** Which adapters are cooperative (Phase 4). */
  cooperative?(index: number): boolean;
}

const FORMS: Record<string, Form> = {
  "": {},
  ", in reverse order": { reversed: true },
  ", among many valid items": { padded: true },
  ", with cooperative adapters": { cooperative: () => true },
  ", with the first adapter cooperative": { cooperative: (index) => index === 0 },
  ", with the later adapters cooperative": { cooperative: (index) => index > 0 },
};

/** Past 64, and far from every ID that a table gives. */
const PADDING = Array.from({ length: 66 }, (_, index) => 0x7a_0000 + index);

type Attempt = (session: Session, form?: Form) => Promise<StepResult<"buildCapabilities">>;

function arranged<T>(items: T[], { reversed, padded }: Form, filler: (serial: number) => T): T[] {
  if (reversed) return items.toReversed();
  return padded && items.length > 0 ? items.toSpliced(-1, 0, ...PADDING.map(filler)) : items;
}

function grantIn(form: Form, grant: Grant, index: number): Grant {
  if (grant.kind === "Environment") {
    const filler = (serial: number): EnvironmentEntry => ({ key: `PAD${serial}`, value: "", classification: "Public" });
    return { ...grant, entries: arranged(grant.entries, form, filler) };
  }
  const cooperative = form.cooperative?.(index);
  if (grant.kind !== "Filesystem") return "fake" in grant && cooperative ? { ...grant, cooperative } : grant;
  const mounts = arranged(grant.mounts, form, (serial) => plainMount(`pad${serial}`, serial));
  return { ...grant, mounts: mounts.map((each) => ({ ...each, directory: { ...each.directory, cooperative } })) };
}

export function building(given: Grant[]): Attempt {
  return (session, form = {}) => {
    const calls = arranged(given, form, (serial): Grant => ({ kind: "HostFunction", id: u128(serial) }));
    const grants = calls.map((grant, index) => grantIn(form, grant, index));
    session.notes["builder calls"] = given.map(show).join("\n");
    return session.step("buildCapabilities", { capabilities: "capabilities", grants });
  };
}

export function registering(given: FunctionSpec[]): Attempt {
  return (session, form = {}) => {
    // A default ID follows the position, which the form changes.
    const specs = given.map(
      (spec, index): FunctionSpec => ({ id: u128(index + 1), cooperative: form.cooperative?.(index), ...spec }),
    );
    return session.tryBuild({
      register: arranged(specs, form, (serial) => ({ name: `pad${serial}`, id: u128(serial) })),
    });
  };
}

/** For a step that an adapter may leave out: without it the case is skipped. */
export async function optionalStep<S extends StepName>(
  session: Session,
  name: S,
  params: StepParams<S>,
): Promise<StepResult<S>> {
  try {
    return await session.step(name, params);
  } catch (error) {
    if (error instanceof NotImplemented) session.skip(`the adapter lacks the optional step \`${name}\``);
    throw error;
  }
}

export function needOptionalOrder(session: Session, order: OrderName): void {
  if (session.embedding.description.orders.includes(order)) return;
  session.skip(`the adapter lacks the optional order \`${order}\``);
}

/** Stops at the first form that gets another answer than `expected`. */
async function offer(session: Session, attempt: Attempt, expected: string): Promise<void> {
  for (const [how, form] of Object.entries(FORMS)) {
    if (form.cooperative && session.embedding.description.phase < 4) continue;
    // Each form gives other objects the same names.
    if (how) await session.embedding.begin(session.host);
    const result = await attempt(session, form).catch((error) => {
      if (!(form.cooperative && error instanceof NotImplemented)) throw error;
    });
    if (!result) continue;
    const answer = result.status === "ok" ? "accepted" : `refused: ${result.error.kind}`;
    if (!session.check(`configuration${how}`, answer.startsWith(expected), expected, answer)) return;
  }
}

/** A valid mount with a handle and policy ID of its own. It is never used, so it needs no fake. */
export function plainMount(name: string, serial: number): Mount {
  const policy = { policyId: u128(serial), symlinkPolicy: "DenyAll" as const };
  return { mount: name, ...policy, operations: ["Read"], directory: { handle: `root${serial}`, ...policy } };
}

/**
 * A scenario for each value, named under `prefix`. The first accepted one is the twin of every refusal.
 * `variant` is given only where the specification names the error.
 */
export function configurations<T>(
  prefix: string,
  clause: string,
  attempt: (value: T) => Attempt,
  table: NoInfer<{ accepted: Record<string, T>; refused: Record<string, T>; variant?: string }>,
): Scenario[] {
  const scenarios = (values: Record<string, T>, expected: string, twin?: string): Scenario[] =>
    Object.entries(values).map(([name, value]) => ({
      name: `${prefix}/${name}`,
      clause,
      twin,
      backends: "none",
      play: (session) => offer(session, attempt(value), expected),
    }));
  const refusal = table.variant ? `refused: ${table.variant}` : "refused";
  const twin = `${prefix}/${Object.keys(table.accepted)[0]}`;
  return [...scenarios(table.accepted, "accepted"), ...scenarios(table.refused, refusal, twin)];
}
