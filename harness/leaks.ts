/** The one check for a secret in text, on every surface. */
import { toHex } from "../fakes/bytes.ts";

const forms = new Map<string, string[]>();
/** The same few secrets are sought after every run, among many that are sought once. */
const MOST_REMEMBERED = 1000;

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = [0, 1, 2].map((skip) =>
    bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)).toString("base64"),
  );
  const encoded = [toHex(secret), toHex(secret).toUpperCase(), bytes.join(", "), bytes.join(","), ...base64];
  // A short encoding would turn up by chance.
  return [...new Set([secret, JSON.stringify(secret).slice(1, -1), ...encoded.filter((form) => form.length >= 12)])];
}

/** Whether `text` holds `secret` as it is, JSON-escaped, in hex, as a list of bytes, or in base64 at any offset. */
export function reveals(text: string, secret: string): boolean {
  if (text.length < secret.length) return false;
  if (forms.size > MOST_REMEMBERED) forms.clear();
  const sought = forms.get(secret) ?? formsOf(secret);
  forms.set(secret, sought);
  return sought.some((form) => text.includes(form));
}
