/** The lattice of ACL 3. */
export const PERMISSIONS = ["none", "read", "read-write"] as const;
export const EVERY_AGENT = "*";

export type Permission = (typeof PERMISSIONS)[number];

/** By agent pattern. A map, because an agent may be called `__proto__`. */
export type Grants = ReadonlyMap<string, Permission>;

function covers(held: Permission, required: Permission): boolean {
  return PERMISSIONS.indexOf(held) >= PERMISSIONS.indexOf(required);
}

/** A sweep touches the excepted agents too, and named grants never add up to one. */
function permitsSweep(grants: Grants, required: Permission): boolean {
  return grants.has(EVERY_AGENT) && [...grants.values()].every((held) => covers(held, required));
}

export function permits(grants: Grants, agent: string, required: Permission): boolean {
  if (agent === EVERY_AGENT) return permitsSweep(grants, required);
  return covers(grants.get(agent) ?? grants.get(EVERY_AGENT) ?? "none", required);
}
