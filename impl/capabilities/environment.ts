/** The environment that a script may read, fixed before it starts (CAP 5). */
import type { Classification } from "../../adapter/names.ts";
import { ConfigError, checkIdentifier } from "../execution/refusals.ts";

const MAX_KEY_BYTES = 256;

export interface EnvironmentEntry {
  readonly key: string;
  readonly value: string;
  readonly classification: Classification;
}

/** `foldCase` is for Windows, where keys that differ in case are one variable. */
export function isProtectedKey(key: string, foldCase = false): boolean {
  return (foldCase ? key.toUpperCase() : key).startsWith("TSUMUGI_");
}

export class EnvironmentSnapshot {
  readonly #entries = new Map<string, EnvironmentEntry>();

  constructor(entries: Iterable<EnvironmentEntry> = [], foldCase = false) {
    for (const { key, value, classification } of entries) {
      checkIdentifier("environment_key", key, MAX_KEY_BYTES);
      if (value.includes("\0")) throw new ConfigError("InvalidEnvironment", "value_contains_nul");
      if (this.#entries.has(key)) throw new ConfigError("InvalidEnvironment", "duplicate_key");
      const exposed = isProtectedKey(key, foldCase) && classification !== "Secret";
      if (exposed) throw new ConfigError("InvalidEnvironment", "protected_key_must_be_secret");
      this.#entries.set(key, Object.freeze({ key, value, classification }));
    }
  }

  entries(): EnvironmentEntry[] {
    return [...this.#entries.values()];
  }

  get(key: string): EnvironmentEntry | undefined {
    return this.#entries.get(key);
  }
}
