import { createRequire } from "node:module";

export function kitVersion(): string {
  return createRequire(import.meta.url)("capconf/package.json").version;
}
