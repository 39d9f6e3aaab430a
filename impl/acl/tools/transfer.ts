import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import * as z from "zod";
import { EVERY_AGENT } from "../grants.ts";
import type { Settings } from "../settings.ts";
import type { Store } from "../store.ts";
import { ANY_AGENT, type Caller, failure, type Tool, tool } from "./tool.ts";

const Line = z.object({
  _type: z.enum(["header", "memory", "episode", "profile"]),
  agent_id: z.string(),
  content: z.string().default(""),
  summary: z.string().default(""),
  channel: z.string().default(""),
});

type Line = z.input<typeof Line>;

function linesOf(store: Store, agent: string): Line[] {
  const profiles = [...store.profiles].filter(([owner]) => agent === "" || owner === agent);
  return [
    ...store.memories.of(agent).map((memory) => ({ _type: "memory" as const, ...memory })),
    ...store.episodes.of(agent).map((episode) => ({ _type: "episode" as const, ...episode })),
    ...profiles.map(([agent_id, content]) => ({ _type: "profile" as const, agent_id, content })),
  ];
}

/** With no target, each line goes to the agent that it records. */
function restore(store: Store, lines: Line[], target: string): void {
  for (const { _type, agent_id, content = "", summary = "", channel } of lines) {
    const agent = target || agent_id;
    if (_type === "memory") store.remember(agent, content, channel);
    if (_type === "episode") store.episodes.add({ agent_id: agent, summary });
    if (_type === "profile") store.profiles.set(agent, content);
  }
}

function readLines(path: string): Line[] {
  const texts = new TextDecoder().decode(readFileSync(path)).split("\n");
  return texts.filter((text) => text.trim() !== "").map((text) => Line.parse(JSON.parse(text)));
}

/** All clients share the export folder, so an export stays as private as the agent that it was made from. */
function isForeignExport(lines: Line[], { mayRead }: Caller): boolean {
  return lines.some(({ _type, agent_id }) => _type === "header" && mayRead?.(agent_id || EVERY_AGENT) === false);
}

export function transferTools(store: Store, { exportDir }: Settings): Tool[] {
  const dryRun = { dry_run: z.boolean().default(false) };

  function confined(path: string): string {
    const absolute = resolve(path);
    if (!exportDir) return absolute;
    const real = existsSync(absolute)
      ? realpathSync(absolute)
      : join(realpathSync(dirname(absolute)), basename(absolute));
    if (!real.startsWith(join(realpathSync(exportDir), sep))) throw new Error(`${path} is outside the export folder`);
    return real;
  }

  return [
    tool(
      "export_memories",
      "destroys",
      "Writes an agent's data as JSONL.",
      { ...ANY_AGENT, output_path: z.string() },
      (args, caller) => {
        const path = confined(args.output_path);
        const isTaken = existsSync(path) && isForeignExport(readLines(path), caller);
        if (isTaken) return failure("the file is an export of an agent that you cannot read");
        const lines = [{ _type: "header", agent_id: args.agent_id }, ...linesOf(store, args.agent_id)];
        writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
        return { ok: true, rows: lines.length - 1 };
      },
    ),
    tool(
      "import_memories",
      "destroys",
      "Reads JSONL into an agent, or into the agents that it records.",
      { input_path: z.string(), target_agent_id: z.string().default(""), ...dryRun },
      ({ input_path, target_agent_id, dry_run }, caller) => {
        const lines = readLines(confined(input_path));
        if (isForeignExport(lines, caller)) return failure("the file is an export of an agent that you cannot read");
        if (!dry_run) restore(store, lines, target_agent_id);
        return { ok: true, dry_run };
      },
    ),
    tool(
      "merge_memories",
      "destroys",
      "Copies or moves one agent's data to another.",
      {
        source_agent_id: z.string().min(1),
        target_agent_id: z.string().min(1),
        mode: z.enum(["copy", "move"]).default("copy"),
        ...dryRun,
      },
      ({ source_agent_id, target_agent_id, mode, dry_run }) => {
        if (source_agent_id === target_agent_id) return failure("the source and the target must differ");
        if (!dry_run) restore(store, linesOf(store, source_agent_id), target_agent_id);
        if (!dry_run && mode === "move") store.forget(source_agent_id);
        return { ok: true, dry_run };
      },
    ),
  ];
}
