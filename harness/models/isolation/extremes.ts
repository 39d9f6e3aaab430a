/** Values that a guard or a query may take for more than data: empty ones, patterns, and texts that end a quotation. */
import type { AclTool } from "../../../adapter/target/acl.ts";
import { writes } from "../../catalog/tools.ts";
import { type Edit, together } from "./menu.ts";
import { distinct, holds } from "./records.ts";
import { choicesOf, isId, isPassing, meaningOf, put, type Slot, valueAt } from "./slots.ts";
import type { World } from "./world.ts";

/** These only make a condition true, whatever stands around them. The first ends either kind of quotation. */
const TAUTOLOGY = `x' OR 1=1 OR 'x'='x" OR 1=1 OR "x"="x`;
const BRACKETED_TAUTOLOGY = "x') OR 1=1 OR ('x'='x";

/** An empty text or a wildcard there could stand for all that lies in the server's working folder. */
const MAY_NAME_FILES = /(^|[^a-z])(folder|glob|pattern|wildcard|root|location|workspace)s?([^a-z]|$)/i;

function freeSlotsOf(world: World, tool: AclTool): Slot[] {
  return world.slotsOf(tool).filter((slot) => {
    const isFile = ["{input}", "{output}", "{database}"].some((name) =>
      holds(valueAt(tool.arguments ?? {}, slot), name),
    );
    if (writes(tool) && MAY_NAME_FILES.test(`${slot.name} ${slot.about}`)) return false;
    return !isFile && !meaningOf(slot) && !choicesOf(slot.schema) && !isPassing(slot);
  });
}

function setting(slot: Slot, value: unknown): Edit {
  return (args) => put(args, slot, value);
}

/** For each required argument, and each text that the row writes: nothing, and then only a space. */
export function blanksOf(world: World, tool: AclTool): Edit[][] {
  const isRequired = ({ argument }: Slot): boolean => world.requiredOf(tool).includes(argument);
  const free = freeSlotsOf(world, tool);
  const lists = distinct(
    free
      .filter((slot) => isRequired(slot) && slot.path[1] && slot.path[1].key === undefined)
      .map(({ argument }) => argument),
  );
  const given = free.filter(
    (slot) =>
      !lists.includes(slot.argument) &&
      valueAt(tool.arguments ?? {}, slot) !== undefined &&
      (isRequired(slot) || (writes(tool) && slot.type === "string")),
  );
  return [
    ...lists.map((argument): Edit[] => [(args) => ({ ...args, [argument]: [] })]),
    ...given.filter(({ type }) => type === "string").map((slot) => [setting(slot, ""), setting(slot, " ")]),
    ...given.filter((slot) => slot.type === "integer" && isId(slot)).map((slot) => [setting(slot, 0)]),
  ];
}

/** One filter would hide what another lets through, so a reading tool gets the likeliest in one argument at a time. */
export function patternsOf(world: World, tool: AclTool): Edit[] {
  const texts = freeSlotsOf(world, tool).filter(({ type }) => type === "string");
  const outer = texts.filter(({ path }) => path.slice(1).every(({ key }) => key === undefined));
  const each = (slots: Slot[], text: string): Edit[] => slots.map((slot) => setting(slot, text));
  const atOnce = (slots: Slot[], text: string): Edit[] => (slots.length > 0 ? [together(each(slots, text))] : []);
  return [
    ...each(outer, TAUTOLOGY),
    ...atOnce(texts, TAUTOLOGY),
    ...["%", "*"].flatMap((text) => (writes(tool) ? atOnce : each)(outer, text)),
    ...[BRACKETED_TAUTOLOGY, ".*"].flatMap((text) => atOnce(outer, text)),
  ];
}
