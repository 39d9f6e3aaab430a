/** How the API turns down a host's request. Nothing has happened when one of these is thrown. */

export class Refusal<Kind extends string = string> extends Error {
  readonly kind: Kind;

  /** `detail` names a field or a rule, never a value. */
  constructor(kind: Kind, detail?: string) {
    super(detail === undefined ? kind : `${kind}: ${detail}`);
    this.kind = kind;
  }
}

export class ConfigError extends Refusal<
  | "EmptyIdentifier"
  | "IdentifierTooLong"
  | "IdentifierContainsNul"
  | "ZeroIdentifier"
  | "ExperimentalBackendNotEnabled"
  | "UnsupportedLanguageRevision"
  | "DuplicateCapability"
  | "DuplicateCallableName"
  | "InvalidDescriptor"
  | "InvalidEnvironment"
  | "InvalidFilesystemPolicy"
  | "UnsupportedAccountingRevision"
  | "InvalidLimit"
  | "ForeignClock"
> {}

export class StartError extends Refusal<
  | "EngineMismatch"
  | "ContextBusy"
  | "ContextPoisoned"
  | "InvalidRequest"
  | "Backpressure"
  | "ConcurrentRunRequiresPolling"
  | "InternalFailure"
> {}

export class HandleError extends Refusal<"InvalidState" | "Terminal"> {}

export class ContextError extends Refusal<"Busy" | "Poisoned"> {}

export function checkIdentifier(field: string, text: string, maxBytes: number): void {
  if (text === "") throw new ConfigError("EmptyIdentifier", field);
  if (Buffer.byteLength(text) > maxBytes) throw new ConfigError("IdentifierTooLong", field);
  if (text.includes("\0")) throw new ConfigError("IdentifierContainsNul", field);
}

export function isNonZeroU128(id: bigint): boolean {
  return id > 0n && id < 2n ** 128n;
}

export function checkId(field: string, id: bigint): void {
  if (!isNonZeroU128(id)) throw new ConfigError("ZeroIdentifier", field);
}
