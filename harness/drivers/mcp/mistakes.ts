/** Mistakes in a target's profile and tools. Each is the user's to fix, and says nothing of the server. */
import type { Tool } from "@modelcontextprotocol/client";
import type { AclTarget, AclTool } from "../../../adapter/target/acl.ts";
import { type Feature, ROLES } from "../../../adapter/target/profile.ts";
import { hasEffect, isUnscoped, labelOf, present, scopeArgumentsOf, writes } from "../../catalog/tools.ts";
import { splitWords } from "../../process/words.ts";
import { FITS, type Profile, profileOf, reviewedIn } from "./profile.ts";
import { schemaRejects } from "./schemas.ts";
import { allSettingsOf, isVariable, SETTING_PLACEHOLDERS } from "./settings.ts";
import { filled, placeholdersIn } from "./template.ts";

type Call = { tool: string; arguments?: Record<string, unknown> };

const ROW_PLACEHOLDERS = ["agent", "target", "canary", "input", "output", "database", "word", "shared"];

const ROLE_NEEDED = {
  read: 'a tool that needs read on one scope, and `shows: "{canary}"`',
  write: "a tool that needs read-write on one scope, and has a witness",
};

/** `template` must hold each of `required`, and may hold those of `optional`. */
function* placeholderMistakes(
  key: string,
  template: unknown,
  required: string[],
  optional: string[] = [],
): Generator<string> {
  const [used, known] = [placeholdersIn(template), [...required, ...optional]];
  for (const name of new Set(used))
    if (!known.includes(name)) yield `${key}: {${name}} is none of ${known.map((each) => `{${each}}`).join(", ")}`;
  for (const name of required) if (!used.includes(name)) yield `${key}: nothing holds {${name}}`;
}

function* settingMistakes(profile: Profile, { profile: given }: AclTarget): Generator<string> {
  const all = allSettingsOf(profile);
  for (const setting of all.filter((each) => !isVariable(each))) {
    try {
      splitWords(setting);
    } catch (error) {
      yield `profile.settings: cannot split ${setting}: ${(error as Error).message}`;
    }
  }
  yield* placeholderMistakes("profile.settings", all, [], SETTING_PLACEHOLDERS);
  const { settings, http = [], stdio = [] } = profile;
  const starts = [[...settings, ...http], ...(profile.lacks.includes("stdio") ? [] : [[...settings, ...stdio]])];
  const everyStartHolds = (...names: string[]): boolean =>
    starts.every((start) => placeholdersIn(start).some((name) => names.includes(name)));
  if (!everyStartHolds("database", "databaseFolder"))
    yield "profile.settings: nothing holds {database} or {databaseFolder}, so the server would use its real data";
  if (!everyStartHolds("policy")) yield "profile.settings: nothing holds {policy}, the path of the policy file";
  if (!placeholdersIn(starts[0]).includes("port")) yield "profile.http: nothing holds {port}";
  if (
    placeholdersIn(all).includes("databaseFolder") &&
    !placeholdersIn(all).includes("database") &&
    !given?.databaseName
  )
    yield "profile.databaseName: give the name of the file that the server keeps in {databaseFolder}";
}

/** A feature is left untested only if the profile says that it is lacking. */
function* featureMistakes(profile: Profile): Generator<string> {
  const { lacks, policy, tools } = profile;
  const used = placeholdersIn(allSettingsOf(profile));
  const evidence: [Feature, boolean, string][] = [
    ["stdio", profile.stdio !== undefined, "`stdio` settings, which may be []"],
    ["legacy-mode", used.includes("legacyToken"), "a setting with {legacyToken}"],
    [
      "export",
      used.includes("exportDir") && tools.some((tool) => tool.touchesFiles),
      "a setting with {exportDir} and a tool with `touchesFiles`",
    ],
    [
      "per_subject",
      !policy?.client || placeholdersIn(policy.client).includes("perSubject"),
      "{perSubject} in policy.client",
    ],
    ["null-tokens", policy?.format !== "toml", "a policy format that has null"],
  ];
  for (const [feature, given, what] of evidence)
    if (!given && !lacks.includes(feature)) yield `profile.lacks: list ${feature}, or give ${what}`;
}

function* formatMistakes({ policy = {}, refusal, lacks }: Profile): Generator<string> {
  const { file, client, grant, variable } = policy;
  if (file !== undefined) yield* placeholderMistakes("profile.policy.file", file, ["clients"]);
  if (client)
    yield* placeholderMistakes("profile.policy.client", client, ["client", "token", "grants"], ["perSubject"]);
  if (grant !== undefined) yield* placeholderMistakes("profile.policy.grant", grant, ["agent", "level"]);
  if (variable !== undefined) yield* placeholderMistakes("profile.policy.variable", variable, ["name"]);
  yield* placeholderMistakes("profile.refusal.fields", refusal.fields, [], ["tool", "agent", "level", "client"]);
  if (Object.keys(refusal.body ?? {}).length > 0 || refusal.text || refusal.code) return;
  if (!refusal.status) yield "profile.refusal: say how a refused call is known, by `body`, `text`, `code` or `status`";
  else if (!lacks.includes("stdio"))
    yield "profile.refusal: stdio has no HTTP status, so give `body`, `text` or `code` too, or add stdio to `lacks`";
}

function* roleMistakes({ tools, roles }: Profile, { profile, tools: rows = [] }: AclTarget): Generator<string> {
  const drafts = rows.some(({ draft }) => draft) ? ". Review the rows, and take `draft: true` off each" : "";
  for (const role of ROLES) {
    const [named, tool] = [profile?.roles?.[role], roles[role]];
    if (named && !tools.some((each) => labelOf(each) === named))
      yield `profile.roles.${role}: ${named} is not in tools`;
    else if (named && tool && !FITS[role](tool))
      yield `profile.roles.${role}: the row of ${named} does not fit this role`;
    else if (!tool && (role === "read" || role === "write"))
      yield `tools: the cases need ${ROLE_NEEDED[role]}${drafts}`;
  }
}

function helpersOf({ setup = [], witness = [], undo }: AclTool): Call[] {
  return [...setup, ...witness.filter((reading) => "tool" in reading), ...(undo ? [undo] : [])];
}

function* undescribedMistakes(key: string, calls: Call[], { tools }: Profile): Generator<string> {
  for (const name of new Set(calls.map(({ tool }) => tool)))
    if (!tools.some((known) => known.name === name)) yield `${key}: it calls ${name}, which has no reviewed row`;
}

function* rowMistakes(row: AclTool, profile: Profile): Generator<string> {
  const { tools, builtIn } = profile;
  const { setup = [], witness = [], shows, effectMayHide } = row;
  const key = `tools: ${labelOf(row)}`;
  yield* undescribedMistakes(key, helpersOf(row), profile);
  if (scopeArgumentsOf(row).length > 2) yield `${key}: a row has at most two scope arguments`;
  // What follows was allowed of a row that adds to the built-in table before there were profiles.
  if (builtIn) return;

  const ids = setup.flatMap((step) => (step.id ? (step.as ?? "id") : []));
  yield* placeholderMistakes(key, row, [], [...ROW_PLACEHOLDERS, ...new Set(ids)]);
  for (const reading of witness) {
    if (!("tool" in reading)) continue;
    const forms = tools.filter(({ name }) => name === reading.tool);
    if (forms.length > 0 && forms.every(writes))
      yield `${key}: its witness ${reading.tool} writes, and a witness must only read`;
  }
  if (effectMayHide || isUnscoped(row)) return;
  if (hasEffect(row) && witness.length === 0)
    yield `${key}: it can prove nothing without a \`witness\`. If no tool shows its effect, say \`effectMayHide: true\``;
  if (!hasEffect(row) && !shows)
    yield `${key}: it can prove nothing without \`shows\`: text that an allowed reply holds, such as "{canary}"`;
  if (shows?.includes("{canary}") && !placeholdersIn([setup, row.input]).includes("canary"))
    yield `${key}: it shows {canary}, which no \`setup\` call stores`;
  if (shows && JSON.stringify(row.arguments ?? {}).includes(shows))
    yield `${key}: its arguments hold the text that it \`shows\`, so an echo would pass. Send a part, such as "canary"`;
}

/** What can be told without the server. */
export function mistakesIn(acl: AclTarget): string[] {
  const profile = profileOf(acl);
  const rows = reviewedIn(acl);
  return [
    ...settingMistakes(profile, acl),
    ...featureMistakes(profile),
    ...formatMistakes(profile),
    ...roleMistakes(profile, acl),
    ...(acl.records ?? []).flatMap(({ setup }) => [...undescribedMistakes("records", setup, profile)]),
    ...rows.flatMap((row) => [...rowMistakes(row, profile)]),
  ];
}

function* callMistakes({ tool, arguments: args = {} }: Call, listed: Tool[]): Generator<string> {
  const schema = listed.find(({ name }) => name === tool)?.inputSchema;
  if (!schema) return;
  const names = Object.keys(schema.properties ?? {});
  for (const name of Object.keys(args)) {
    if (!names.includes(name) && !schema.additionalProperties)
      yield `the schema of ${tool} has no ${name}, only ${names.join(", ") || "no arguments"}`;
  }
  for (const name of schema.required ?? []) if (!(name in args)) yield `${tool} requires ${name}`;
}

/** What the server's own list of tools shows to be wrong in the target's rows. */
export async function mistakesAgainst(listed: Tool[], acl: AclTarget): Promise<string[]> {
  const names = listed.map(({ name }) => name);
  const profile = profileOf(acl, names);
  const found: string[] = [];
  for (const row of present(reviewedIn(acl), names)) {
    const scopes = Object.fromEntries(scopeArgumentsOf(row).map((argument) => [argument, "{agent}"]));
    const own = { tool: row.name, arguments: { ...row.arguments, ...scopes } };
    // ACL-AT-03 reports a missing tool of CPersona's, and its rows were free to send more than the schema names.
    const calls = profile.builtIn ? [{ ...own, arguments: scopes }] : [own, ...helpersOf(row)];
    const causes = calls
      .flatMap((call) => [...callMistakes(call, listed)])
      .filter((cause) => !profile.builtIn || cause.startsWith("the schema"));
    const tool = listed.find(({ name }) => name === row.name);
    if (!tool && !profile.builtIn) causes.push("the server lists no such tool");
    // An ID's type and a path's form are known only once there is one.
    const isKnown = placeholdersIn(own).every((name) => ["agent", "target", "canary"].includes(name));
    const sample = filled(own.arguments, { agent: "alpha", target: "beta", canary: "canary of alpha alone" });
    if (tool && isKnown && causes.length === 0 && !profile.builtIn && (await schemaRejects(tool, sample)))
      causes.push(`its schema rejects ${JSON.stringify(sample)}`);
    found.push(...[...new Set(causes)].map((cause) => `tools: ${labelOf(row)}: ${cause}`));
  }
  return found;
}

/** One line for each. */
export function describeMistakes(mistakes: string[]): string {
  return mistakes.map((mistake) => `acl.${mistake}`).join("\n");
}
