/** What a case may need of a server, and why it is not applicable to one whose profile does not have it. */
import { FEATURES, type Feature } from "../../../adapter/target/profile.ts";
import { changesState } from "../../catalog/tools.ts";
import { rowsOf, type ServerConfig } from "../../drivers/mcp/config.ts";
import { isKeyedByClient } from "../../drivers/mcp/policy.ts";
import type { Profile } from "../../drivers/mcp/profile.ts";

const OTHER_NEEDS = {
  cpersona: ({ builtIn }) => !builtIn && "the server does not have CPersona's tools",
  "denial-fields": ({ refusal }) => !refusal.fields && "the profile gives no refusal.fields",
  "denial-detail": ({ refusal }) => !refusal.detail && "the profile gives no refusal.detail",
  "copy-tool": ({ roles }) => !roles.copy && "no tool reads one scope and writes another",
  "state-tool": ({ tools }) => !tools.some(changesState) && "no tool puts the server into another state",
  "client-list": ({ policy }) => isKeyedByClient(policy) && "the policy file's clients are a map",
  json: ({ policy }) => (policy?.format ?? "json") !== "json" && "the policy file is not JSON",
} satisfies Record<string, (profile: Profile) => string | false>;

export type Need = Feature | keyof typeof OTHER_NEEDS;

function isFeature(need: Need): need is Feature {
  return FEATURES.some((feature) => feature === need);
}

/** What a server must have to be started in this way. */
export function needsOf(config: ServerConfig): Need[] {
  const rows = [config.rows?.(rowsOf(config)) ?? rowsOf(config)].flat() as { token?: unknown; per_subject?: unknown }[];
  const implied: Partial<Record<Need, unknown>> = {
    stdio: config.stdio,
    "legacy-mode": !config.clients || config.legacyToken,
    per_subject: rows.some((row) => row.per_subject),
    "null-tokens": rows.some((row) => row.token === null),
  };
  return [...(config.needs ?? []), ...(Object.keys(implied) as Need[]).filter((need) => implied[need])];
}

/** Undefined if the profile has them all. */
export function unmetAmong(needs: Need[], profile: Profile): string | undefined {
  const reasons = needs.map((need) =>
    isFeature(need) ? profile.lacks.includes(need) && `the server lacks ${need}` : OTHER_NEEDS[need](profile),
  );
  return reasons.find(Boolean) || undefined;
}
