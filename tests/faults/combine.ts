import { type Patch, patched } from "./patch.ts";
import { surfacesOf } from "./trial.ts";
import { readReference } from "./workshop.ts";

export interface Combination extends Patch {
  parts: Patch[];
}

function joined(parts: Patch[]): Combination {
  const [surface, ...others] = new Set(parts.map((part) => part.surface));
  const name = parts.map((part) => part.name).join(" + ");
  // An edit that two variants share is made once.
  const edits = new Map(parts.flatMap((part) => part.edits).map((edit) => [JSON.stringify(edit), edit]));
  return { name, parts, edits: [...edits.values()], surface: others.length > 0 ? undefined : surface };
}

/** Puts legal variants into as few engines as it can. A whole run takes far longer than a fault does. */
export function combine(variants: Patch[]): Combination[] {
  const reference = readReference();
  const isServer = (patch: Patch): boolean => surfacesOf(patch).includes("acl");
  const applies = (parts: Patch[]): boolean => {
    try {
      return Boolean(patched(joined(parts), reference));
    } catch {
      return false;
    }
  };
  const engines: Patch[][] = [];
  for (const variant of variants) {
    const rivals = (other: Patch): boolean =>
      isServer(other) !== isServer(variant) || (other.topic !== undefined && other.topic === variant.topic);
    // In both orders, so that neither edits what the other wrote.
    const home = engines.find(
      (parts) => !parts.some(rivals) && applies([...parts, variant]) && applies([variant, ...parts]),
    );
    if (home) home.push(variant);
    else engines.push([variant]);
  }
  // A server's run is short, and so fills the time that the longest run leaves to the other jobs.
  return engines.map(joined).sort((one, other) => Number(isServer(one)) - Number(isServer(other)));
}
