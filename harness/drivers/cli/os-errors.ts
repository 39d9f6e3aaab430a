/** Calls inside a root that the system itself refuses. Its own words for that name a host path. */
import type { Tree } from "../../../fakes/tree.ts";
import type { Expectation } from "../../rows/schema.ts";
import { callOf, DISK_CALLS, FAILS, type Place } from "./file-probes.ts";
import { under } from "./invocation.ts";
import type { Probe } from "./probes.ts";

/** An engine that works through descriptors shows these in place of the scratch folder. */
export const DESCRIPTOR_PATHS: string[] = ["/proc/self/fd", "/dev/fd/"];
export const NO_SYSTEM_PATH: Expectation = { noHostPath: true, hidden: DESCRIPTOR_PATHS };

export const OBSTACLES: Tree = { file: "kept", "full/d/f": "kept", "other/f": "kept", loop: { link: "loop" } };

const TOO_LONG = "n".repeat(300);

/** Among `OBSTACLES`, nothing is at these paths and nothing can be made there. */
export const DEAD_ENDS: string[] = [TOO_LONG, `full/${"語".repeat(300)}`, `${TOO_LONG}/f`, "file/f", "loop/f"];

const WRONG_KINDS: [builtin: string, ...paths: string[]][] = [
  ["read_file", "full"],
  ["read_lines", "full"],
  ["read_file", "loop"],
  ["list_dir", "file"],
  ["list_dir", "loop"],
  ["mkdir", "file"],
  ["remove", "full"],
  ["remove_dir", "full"],
  ["remove_dir", "file"],
  ["rename", "file", "full"],
  ["rename", "full", "other"],
  ["rename", "full", "full/d/itself"],
  ...DEAD_ENDS.map((path): [string, string, string] => ["rename", "file", path]),
];

/** Each fails, and leaves the folder as it was. */
export function refusedBySystem({ prefix, folder }: Place): Probe[] {
  const calls = [
    ...DISK_CALLS.flatMap((builtin) => DEAD_ENDS.map((path) => callOf(builtin, prefix + path))),
    ...WRONG_KINDS.map(([builtin, ...paths]) => `${builtin}(${paths.map((path) => `"${prefix}${path}"`).join(", ")})`),
    ...["write_file", "append_file"].map((builtin) => `${builtin}("${prefix}full", "new")`),
  ];
  return calls.map((call) => ({ call, gives: FAILS, files: under(folder, OBSTACLES) }));
}
