/** Finds a misspelt `code` in a user's row, which no engine could meet and which would be taken for the engine's fault. */
import { DENIAL_CODES, RESOURCES } from "../adapter/names.ts";
import { Diagnostic, LinkError } from "../adapter/outcomes.ts";
import type { OutcomePattern, Trial } from "./rows/schema.ts";

const ERROR_KINDS =
  `argument budget builtin_type cancelled capability collection_limit control_flow conversion host import
  index int_overflow internal io iteration limit name overflow sandbox timeout type zero_division`.split(/\s+/);

/** A kind that is absent here takes any code, because a host or an engine chooses it. */
const CODES: Partial<Record<OutcomePattern["kind"], readonly string[]>> = {
  RuntimeError: ERROR_KINDS,
  Denied: DENIAL_CODES,
  BudgetExceeded: RESOURCES,
  CompileError: Diagnostic.shape.code.options,
  LinkError: LinkError.options.flatMap(({ shape: { kind } }) => ("options" in kind ? kind.options : kind.value)),
  Completed: [],
  Cancelled: [],
  DeadlineExceeded: [],
  InternalFailure: [],
};

function mistakeIn({ kind, code }: OutcomePattern): string | undefined {
  if (code === undefined) return undefined;
  const said = `${JSON.stringify(code)} is no code of ${kind}`;
  if (kind === "Exited") return /^(0|-?[1-9]\d*)$/.test(code) ? undefined : `${said}: give a whole number`;
  const codes = CODES[kind];
  if (!codes || codes.includes(code)) return undefined;
  return codes.length > 0 ? `${said}: choose from ${codes.join(", ")}` : `${said}, which has none`;
}

export function misspeltCode({ before = [], expect }: Trial): string | undefined {
  const expectations = [...before.map((run) => run.expect ?? []), expect].flat();
  return expectations.flatMap(({ outcome = [] }) => [outcome].flat().map(mistakeIn)).find(Boolean);
}
