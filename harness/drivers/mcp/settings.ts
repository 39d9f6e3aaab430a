/** A profile's settings, made into the variables and arguments of one start. */
import { dirname, join } from "node:path";
import { splitWords } from "../../process/words.ts";
import type { Places, ServerConfig } from "./config.ts";
import { LOOPBACK } from "./http.ts";
import type { Profile } from "./profile.ts";
import { filled, placeholdersIn } from "./template.ts";

const VARIABLE = /^([A-Za-z_]\w*)=(.*)$/s;

/** The placeholders that name a place where the server writes. */
const WRITTEN = ["database", "databaseFolder", "exportDir", "folder"];

export const SETTING_PLACEHOLDERS = [...WRITTEN, "policy", "host", "port", "log", "legacyToken", "unauthenticated"];

export interface Settings {
  /** What the kit decides, whatever the target adds. Undefined removes a variable. */
  variables: Record<string, string | undefined>;
  words: string[];
}

export function isVariable(setting: string): boolean {
  return VARIABLE.test(setting);
}

export function allSettingsOf({ settings, http = [], stdio = [] }: Profile): string[] {
  return [...settings, ...http, ...stdio];
}

/** The variable or the option that a setting sets. */
function nameOf(setting: string): string {
  return setting.split(/[=\s]/, 1)[0] ?? setting;
}

/** The variables and options that hold one of these placeholders. */
export function namesFor(profile: Profile, placeholders: string[] = WRITTEN): string[] {
  return allSettingsOf(profile)
    .filter((setting) => placeholdersIn(setting).some((name) => placeholders.includes(name)))
    .map(nameOf);
}

export function valuesOf(config: ServerConfig, places: Places, port: number): Record<string, string | undefined> {
  const exportDirs = { unset: undefined, empty: "", wide: places.folder, missing: join(places.folder, "missing") };
  return {
    host: LOOPBACK,
    port: String(port),
    folder: places.folder,
    database: places.database,
    databaseFolder: dirname(places.database),
    log: places.log,
    policy: config.clients && places.aclFile,
    exportDir: config.exportDir ? exportDirs[config.exportDir] : places.files,
    legacyToken: config.legacyToken,
    unauthenticated: config.unauthenticated && "true",
  };
}

/** A setting is left out if one of its placeholders has no value in this start. */
export function settingsOf(profile: Profile, config: ServerConfig, places: Places, port: number): Settings {
  const values = valuesOf(config, places, port);
  const owned = allSettingsOf(profile).flatMap((setting) => VARIABLE.exec(setting)?.[1] ?? []);
  const variables: Settings["variables"] = Object.fromEntries(
    [...(profile.otherPlaces ?? []), ...owned].map((name) => [name, undefined]),
  );
  const words: string[] = [];
  for (const setting of [...profile.settings, ...((config.stdio ? profile.stdio : profile.http) ?? [])]) {
    if (placeholdersIn(setting).some((name) => values[name] === undefined)) continue;
    const [, name, value] = VARIABLE.exec(setting) ?? [];
    if (name) variables[name] = filled(value, values);
    // `--flag {unauthenticated}` is the flag alone.
    else
      words.push(
        ...filled(
          splitWords(setting).filter((word) => word !== "{unauthenticated}"),
          values,
        ),
      );
  }
  return { variables: { ...variables, ...config.env }, words };
}
