/** What a case runs and expects, told as it goes. `--trace` prints it, and `explain` reads it back. */
import { withoutSecrets } from "./process/secrets.ts";

/** Texts under the labels of a failure's evidence. Anything but a string is written as JSON. */
type Told = Partial<Record<"script" | "grants" | "command" | "request" | "answer" | "expected", unknown>>;

type Listener = (label: string, text: string) => void;

let listener: Listener | undefined;

export function listen(log: Listener): void {
  listener = log;
}

/** `tell` is called only if something listens. */
export function narrate(tell: () => Told): void {
  if (!listener) return;
  for (const [label, value] of Object.entries(tell())) {
    const text = withoutSecrets((typeof value === "string" ? value : jsonOf(value)) ?? "");
    if (text) listener(label, text);
  }
}

export function jsonOf(value: unknown): string | undefined {
  return JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? `${member}n` : member));
}
