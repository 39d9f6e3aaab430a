const LINE_WIDTH = 100;

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[._-])(.)/g, (_, letter: string) => letter.toUpperCase());
}

export function snakeCase(name: string): string {
  return name.replaceAll(".", "_").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Text as wrapped comment lines that start with `prefix`, or nothing. */
export function comment(text: string | undefined, prefix: string): string {
  const lines = text?.match(new RegExp(`\\S.{0,${LINE_WIDTH - prefix.length - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => `${prefix}${line}\n`).join("");
}
