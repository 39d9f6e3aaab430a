/** Host calls that send or bring nothing: where a shortcut or a fallback would hide. */
import { FS_OPERATIONS } from "../../adapter/names.ts";
import type { Tree } from "../../fakes/tree.ts";
import { type Plain, toValue } from "../../fakes/values.ts";
import type { Expectation, Trial } from "../rows/schema.ts";
import { mount } from "./operations.ts";

export interface EmptyCall extends Pick<Trial, "grant" | "register"> {
  /** An expression that makes one host call. */
  call: string;
  /** Its result, as source. Absent where the specification names none. */
  gives?: string;
  effects?: Pick<Expectation, "stdout" | "files" | "calls">;
}

const FILES: Tree = { full: "alpha", blank: "", hollow: { dir: true } };

function onFiles(call: string, gives: string, changes?: Tree): EmptyCall {
  const files = { default: { ...FILES, ...changes } };
  return { call, gives, grant: { mounts: { default: mount(FS_OPERATIONS, FILES) } }, effects: { files } };
}

function returning(value: Plain): EmptyCall {
  const gives = JSON.stringify(value);
  return {
    call: `fetch(${gives})`,
    gives,
    register: [{ name: "fetch", returns: toValue(value) }],
    grant: { functions: ["fetch"] },
    effects: { calls: ["function.call"] },
  };
}

const EMPTY_VALUES: Plain[] = [null, false, 0, "", [], {}, [""], { "": "" }];

export const EMPTY_CALLS: Record<"files" | "streams" | "environment" | "functions", EmptyCall[]> = {
  files: [
    onFiles('write_file("full", "")', "true", { full: "" }),
    onFiles('write_file("new", "")', "true", { new: "" }),
    onFiles('append_file("full", "")', "true"),
    onFiles('append_file("new", "")', "true", { new: "" }),
    onFiles('read_file("blank")', '""'),
    onFiles('read_lines("blank")', "[]"),
    onFiles('list_dir("hollow")', "[]"),
    onFiles('file_size("blank")', "0"),
    onFiles('is_file("blank")', "true"),
    onFiles('path_exists("blank")', "true"),
  ],
  streams: [
    { call: 'print("")', grant: { stdout: true }, effects: { stdout: "\n" } },
    { call: "print()", grant: { stdout: true }, effects: { stdout: "\n" } },
    { call: "input()", gives: '""', grant: { stdin: "\n\n" } },
    { call: "input()", gives: "null", grant: { stdin: "" } },
  ],
  environment: [
    { call: 'env("BLANK")', gives: '""', grant: { env: { BLANK: "" } } },
    { call: 'env("BLANK")', gives: '""', grant: { env: { BLANK: { value: "", classification: "Secret" } } } },
    { call: 'env("ABSENT")', gives: "null", grant: { env: {} } },
  ],
  functions: EMPTY_VALUES.map(returning),
};

export const EVERY_EMPTY_CALL: EmptyCall[] = Object.values(EMPTY_CALLS).flat();

export function labelOf({ call, gives }: EmptyCall): string {
  return gives ? `${call}, which gives ${gives}` : call;
}
