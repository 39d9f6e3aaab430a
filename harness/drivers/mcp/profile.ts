/** A target's profile and tools, with the defaults filled in and the roles picked. */
import type { AclRecord, AclTarget, AclTool } from "../../../adapter/target/acl.ts";
import { type AclProfile, type Feature, type Refusal, ROLES, type Role } from "../../../adapter/target/profile.ts";
import type { TargetFacts } from "../../case.ts";
import { CPERSONA_PROFILE } from "../../catalog/cpersona.ts";
import { CPERSONA_RECORDS } from "../../catalog/cpersona-additions.ts";
import { isUnscoped, labelOf, present, scopeArgumentsOf, TOOLS, toolTable, writes } from "../../catalog/tools.ts";

export interface Profile extends Omit<AclProfile, "roles"> {
  /** Whether it has CPersona's settings, and so its tools. */
  builtIn: boolean;
  settings: string[];
  endpoint: string;
  databaseName: string;
  refusal: Refusal;
  lacks: Feature[];
  /** The tools that the kit may call. */
  tools: AclTool[];
  records: AclRecord[];
  /** Every usable profile fills `read`, `list`, `write` and `sweep`. */
  roles: Partial<Record<Role, AclTool>>;
}

const levelsOf = (tool: AclTool): string =>
  scopeArgumentsOf(tool)
    .map((argument) => tool.needs[argument])
    .join();
const needsOnly = (tool: AclTool, levels: string): boolean =>
  levelsOf(tool) === levels && !("*" in tool.needs) && !tool.touchesFiles;

const reads = (tool: AclTool): boolean => needsOnly(tool, "read") && !!tool.shows?.includes("{canary}");
const changes = (tool: AclTool): boolean => needsOnly(tool, "read-write") && !!tool.witness && !tool.effectMayHide;

/** What a tool must be like to play each role. */
export const FITS: Record<Role, (tool: AclTool) => boolean> = {
  read: reads,
  list: reads,
  write: changes,
  sweep: (tool) => needsOnly(tool, "read-write"),
  copy: (tool) => needsOnly(tool, "read,read-write"),
  move: (tool) => needsOnly(tool, "read-write,read-write"),
  status: isUnscoped,
  global: (tool) => writes(tool) && scopeArgumentsOf(tool).length === 0,
};

function rolesAmong(tools: AclTool[], named: AclProfile["roles"] = {}): Profile["roles"] {
  // The fewer placeholders a call has, the less it rests on prepared data.
  const cost = (tool: AclTool): number =>
    10 * (JSON.stringify(tool.arguments ?? {}).match(/\{\w+\}/g)?.length ?? 0) + (tool.setup?.length ?? 0);
  const pick = (role: Role): AclTool | undefined =>
    named[role]
      ? tools.find((tool) => labelOf(tool) === named[role])
      : tools.filter(FITS[role]).sort((first, second) => cost(first) - cost(second))[0];
  return Object.fromEntries(ROLES.map((role) => [role, pick(role)]));
}

export function reviewedIn({ tools = [] }: Pick<AclTarget, "tools">): AclTool[] {
  return tools.filter(({ draft }) => !draft);
}

/** With no target, or one that gives no profile, it is CPersona's. */
export function profileOf(acl: Pick<AclTarget, "profile" | "tools" | "records"> = {}, listed?: string[]): Profile {
  const builtIn = !acl.profile?.settings;
  const given = { ...(builtIn && CPERSONA_PROFILE), ...acl.profile };
  const reviewed = reviewedIn(acl);
  const tools = builtIn ? toolTable(reviewed, listed) : present(reviewed, listed);
  const records = [...(builtIn ? CPERSONA_RECORDS : []), ...(acl.records ?? [])];
  const { settings = [], endpoint = "/mcp", databaseName = "store.db", refusal = {}, lacks = [] } = given;
  const roles = rolesAmong(tools, given.roles);
  return { ...given, builtIn, settings, endpoint, databaseName, refusal, lacks, tools, records, roles };
}

export type ServerFacts = NonNullable<TargetFacts["acl"]> & {
  /** The tools that only another revision or transport lists, each with the name of one that does. */
  elsewhere?: [tool: string, way: string][];
};

/** The profile that a preflight recorded. */
export function profileIn({ acl }: { acl?: ServerFacts }): Profile {
  return profileOf(acl && { profile: acl.profile, tools: acl.extraTools }, acl?.listed);
}

/** The rows that the cases written for CPersona's table do not cover. */
export function addedTools(facts: TargetFacts): AclTool[] {
  const { tools, builtIn } = profileIn(facts);
  return tools.slice(builtIn ? TOOLS.length : 0);
}

/** A row of the tool table by its label, such as `merge_memories+move`, or by its role, such as `@read`. */
export function toolNamed({ tools, roles }: Profile, name: string): AclTool | undefined {
  const role = ROLES.find((each) => name === `@${each}`);
  return role ? roles[role] : tools.find((tool) => labelOf(tool) === name);
}

/** The server's own word for a level, or for the client `local`. */
export function wordFor({ policy }: Pick<Profile, "policy">, word: string): string {
  return new Map(Object.entries({ ...policy?.levels, local: policy?.local })).get(word) ?? word;
}
