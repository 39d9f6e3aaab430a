/**
 * A home folder for one server, so that what it notes there goes with its scratch folder. Links lead back to what
 * starts servers: the user's visible folders, installed programs, and the settings and caches of launchers.
 */
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const LAUNCHERS = `asdf bun bundle cargo conda condarc corepack deno fnm gem gitconfig go-build gradle hatch m2 mamba
  mise netrc node node-version nodenv npm npmrc nvm nvmrc pdm pip pipx pnpm pyenv pypoetry python python-version rbenv
  rustup rye sdkman ssh tool-versions uv virtualenv virtualenvs volta yarn yarnrc yarnrc.yml
  bash_profile bashrc docker env profile venvs zprofile zshenv zshrc`.split(/\s+/);

const XDG_FOLDERS = {
  XDG_CONFIG_HOME: ".config",
  XDG_CACHE_HOME: ".cache",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
};

/** Where macOS keeps what the XDG folders hold elsewhere. */
const LIBRARY_FOLDERS = ["Library", "Library/Application Support", "Library/Caches"];

/** Any program keeps its notes in these, so none is linked whole. */
const SHARED_FOLDERS = [".config", ".cache", ".local", "Library", "AppData"];

type Variables = Record<string, string>;
type Link = [inHome: string, original: string];

function isForStarting(folder: string, name: string): boolean {
  if (/cpersona/i.test(name)) return existsSync(join(folder, name, "pyvenv.cfg"));
  return LAUNCHERS.includes(name.replace(/^\./, "").toLowerCase()) || existsSync(join(folder, name, "bin"));
}

function linksTo(folder: string, inHome: string, wanted = (name: string) => isForStarting(folder, name)): Link[] {
  try {
    return readdirSync(folder)
      .filter(wanted)
      .map((name) => [join(inHome, name), join(folder, name)]);
  } catch {
    // The user has no such folder, or may not read it.
    return [];
  }
}

function linksFor(real: string, env: Variables): Link[] {
  const atTop = (name: string): boolean =>
    !SHARED_FOLDERS.includes(name) && (!name.startsWith(".") || isForStarting(real, name));
  return [
    ...linksTo(real, "", atTop),
    ...linksTo(join(real, ".local"), ".local", (name) => !["share", "state"].includes(name)),
    ...Object.entries(XDG_FOLDERS).flatMap(([name, usual]) => linksTo(env[name] || join(real, usual), usual)),
    ...LIBRARY_FOLDERS.flatMap((folder) => linksTo(join(real, folder), folder)),
  ];
}

/** A launcher writes these paths into the environments that it builds, which outlast the scratch folder. */
function lastingPaths(real: string, env: Variables): Variables {
  const data = env.XDG_DATA_HOME || join(real, XDG_FOLDERS.XDG_DATA_HOME);
  const paths = {
    UV_CACHE_DIR: join(env.XDG_CACHE_HOME || join(real, XDG_FOLDERS.XDG_CACHE_HOME), "uv"),
    UV_PYTHON_INSTALL_DIR: join(data, "uv", "python"),
    MISE_DATA_DIR: join(data, "mise"),
    PYENV_ROOT: join(real, ".pyenv"),
    ASDF_DATA_DIR: join(real, ".asdf"),
    CARGO_HOME: join(real, ".cargo"),
    RUSTUP_HOME: join(real, ".rustup"),
  };
  return Object.fromEntries(Object.entries(paths).filter(([, path]) => existsSync(path)));
}

/** Windows links a folder by a junction, and a file only with a privilege. Some of its disks have neither. */
function link(original: string, path: string): void {
  try {
    symlinkSync(original, path, statSync(original, { throwIfNoEntry: false })?.isDirectory() ? "junction" : "file");
  } catch {
    // Most servers need none of these, and one that does says what it misses.
  }
}

/** Makes the folder, and gives the caller's variables with it as their home. */
export function withScratchHome(env: Variables, home: string): Variables {
  const real = env.HOME || homedir();
  const xdg = Object.entries(XDG_FOLDERS).map(([name, usual]) => [name, join(home, usual)] as const);
  for (const [, folder] of xdg) mkdirSync(folder, { recursive: true });
  for (const [inHome, original] of linksFor(real, env)) {
    mkdirSync(dirname(join(home, inHome)), { recursive: true });
    link(original, join(home, inHome));
  }
  return {
    ...lastingPaths(real, env),
    ...env,
    ...Object.fromEntries(xdg),
    HOME: home,
    USERPROFILE: home,
    npm_config_logs_dir: join(home, "npm-logs"),
  };
}
