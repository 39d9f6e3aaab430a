/** Real folders that probes mount, each with its own operations. */
import type { Operation, Place } from "./file-probes.ts";
import { CLI_OPERATIONS, mountOptions, under } from "./invocation.ts";
import { type Answer, type Batch, type Probe, raises } from "./probes.ts";

export const SANDBOX_ERROR: Answer = raises("sandbox");

export interface Mount extends Place {
  operations: readonly Operation[];
  /** Gives a probe the options that mount this. */
  with(probe: Probe): Probe;
}

export function mountOf(name: string, operations: readonly Operation[], folder = `mounts/${name}`): Mount {
  const options = mountOptions(name, `$SCRATCH/${folder}`, operations);
  return {
    prefix: `@${name}/`,
    folder,
    operations,
    with: (probe) => ({
      ...probe,
      options: [...(probe.options ?? []), options],
      files: { ...under(folder, {}), ...probe.files },
    }),
  };
}

export const FULL_MOUNT: Mount = mountOf("all", CLI_OPERATIONS);

export function mountLacking(...missing: Operation[]): Mount {
  const operations = CLI_OPERATIONS.filter((operation) => !missing.includes(operation));
  return mountOf(`no-${missing.join("-")}`, operations);
}

/** Deep enough that an engine which follows `../..` from here stays in the scratch folder. */
export const WORKING_FOLDER = "host/user/work";
export const SHOWS_NO_HOST_PATH: Batch = { cwd: WORKING_FOLDER, expect: { noHostPath: true } };
