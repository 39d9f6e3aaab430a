/** Refuses a row with a field that its surfaces would ignore, because it could then pass without being judged. */
import { unsafePart } from "../drivers/cli/confinement.ts";
import { CannotRun } from "../errors.ts";
import { Command, HostChecks, ProcessChecks, type Row, Trial } from "./schema.ts";

const { script, expect, ...embeddedFields } = Trial.shape;

/** The fields of a row, and of its `expect`, that only one kind of row has. */
const CLI_ALONE = {
  row: new Set([...Object.keys(Command.shape), "backends"]),
  expect: new Set(Object.keys(ProcessChecks.shape)),
};
const EMBEDDED = {
  row: new Set([...Object.keys(embeddedFields), "without"]),
  expect: new Set(Object.keys(HostChecks.shape)),
};

export function isForCliAlone({ surfaces }: Row): boolean {
  return surfaces !== undefined && !surfaces.includes("embedding");
}

function fieldAmong(row: Row, fields: typeof EMBEDDED): string | undefined {
  const inExpect = [row.expect]
    .flat()
    .flatMap(Object.keys)
    .find((key) => fields.expect.has(key));
  return inExpect ? `expect.${inExpect}` : Object.keys(row).find((key) => fields.row.has(key));
}

function mistakeIn(row: Row): string | undefined {
  if (row.surfaces && row.cli !== undefined) return "has both `surfaces` and `cli`: keep `surfaces`";
  if (!isForCliAlone(row)) {
    const field = fieldAmong(row, CLI_ALONE);
    return field && `has \`${field}\`, which needs \`surfaces: [cli]\``;
  }
  const field = fieldAmong(row, EMBEDDED);
  return field ? `has \`${field}\`, which needs \`embedding\` among its surfaces` : unsafePart(row);
}

export function checkRow(row: Row): void {
  const mistake = mistakeIn(row);
  if (mistake) throw new CannotRun(`the row ${row.name} ${mistake}`);
}
