import type { z } from "zod";

/** Says what is wrong with a user's data, and at which key. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  const forms = issue.code === "invalid_union" ? issue.errors.flat() : [];
  // Of the forms that a value may take, the one that the user meant is the one that did not fail at its very type.
  const meant = forms.find(({ path, code }) => path.length > 0 || code === "unrecognized_keys");
  if (meant) return describeIssue({ ...meant, path: [...issue.path, ...meant.path] });
  const types = new Set(forms.flatMap((form) => (form.code === "invalid_type" ? form.expected : [])));
  const mistyped = forms.length > 0 && forms.every(({ code }) => code === "invalid_type");
  const told = forms.find(({ code }) => code !== "invalid_type" && code !== "custom") ?? issue;
  const message = mistyped ? `Invalid input: expected ${[...types].join(" or ")}` : told.message;
  const key = issue.path.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`)).join("");
  return key ? `${key.replace(/^\./, "")}: ${message}` : message;
}
