/** Snapshots of the process's environment (CAP 5). */
import { EnvironmentSnapshot, isProtectedKey } from "../engine.ts";

const FOLDS_CASE = process.platform === "win32";
const MAX_KEY_BYTES = 256;

/** Two keys name one variable exactly if this is the same for both. */
export function osKey(key: string): string {
  return FOLDS_CASE ? key.toUpperCase() : key;
}

export function isProtected(key: string): boolean {
  return isProtectedKey(key, FOLDS_CASE);
}

/** Those of `keys` that are set, and that a script may see. */
export function snapshotOf(keys: string[]): EnvironmentSnapshot {
  const entries = keys
    .filter((key) => Object.hasOwn(process.env, key) && key !== "" && Buffer.byteLength(key) <= MAX_KEY_BYTES)
    .filter((key) => !isProtected(key))
    .map((key) => ({ key, value: process.env[key] ?? "", classification: "Sensitive" as const }));
  return new EnvironmentSnapshot(entries, FOLDS_CASE);
}
