/** The cases as plain data, for `list`, `explain` and `export`. */
import { findOwnCases } from "../input/target.ts";
import { admits } from "../options.ts";
import { Catalog } from "../plan/catalog.ts";
import { selecting } from "../plan/selectors.ts";
import type { Requests } from "../pool/protocol.ts";

export const inspect: Requests["inspect"] = async ({ settings: { target, selection, callerFolder }, details }) => {
  const { ownTables, acl, spec } = await findOwnCases(target, callerFolder);
  const catalog = await Catalog.load({
    selection,
    surfaces: ["embedding", "cli", "acl"],
    ownTables,
    acl,
    spec: target.spec ?? spec,
    callerFolder,
  });
  // The cases of the user's tools need no start of the server.
  const listed = acl?.tools?.map(({ name }) => name) ?? [];
  const facts = acl && { name: "", startMs: 0, listed, profile: acl.profile, extraTools: acl.tools ?? [] };
  if (facts) catalog.grow({ acl: facts });
  const selected = selecting(selection.only);
  return catalog.cases
    .filter((each) => admits(selection.surfaces, each.surface) && selected(each))
    .map((each) => {
      const { id, surface, backends, requirements, clauses, phase, twin, sampled } = each;
      const header = { id, surface, backends, requirements, clauses, phase, twin, sampled };
      return { ...header, ...Object.fromEntries(details.map((detail) => [detail, each[detail]?.()])) };
    });
};
