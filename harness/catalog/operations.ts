/** Everything that a script can do to the world outside, with what each needs and what it should cause. */
import type { HostMethod } from "../../adapter/host.ts";
import { FS_OPERATIONS, type FsOperation } from "../../adapter/names.ts";
import type { Tree } from "../../fakes/tree.ts";
import { CANARY } from "../canaries.ts";
import { completed, exited, runtimeError } from "../rows/outcomes.ts";
import type { Expectation, FunctionSpec, Grants, MountSpec, OutcomePattern, Run } from "../rows/schema.ts";
import { literal } from "../rows/script.ts";
import { exampleOf, FILE_BUILTINS, type FileBuiltin, writesText } from "./files.ts";

export const FILES: Tree = { f: "alpha", "d/g": "beta", empty: { dir: true } };

/** For each path of `FILES` that a builtin takes, one of the same sort in the process's real working folder. */
export const REAL_PATHS: Record<string, string> = { f: CANARY.file, d: CANARY.folder, empty: CANARY.folder };

export interface FileCall {
  name: string;
  needs: FsOperation[];
  /** The path in `FILES` on which it succeeds. */
  subject: string;
  /** `path` is an expression. */
  call(path: string): string;
  /** The host calls for a path such as `@default/f`. */
  calls(path: string): string[];
  /** The host methods that serve it, in order. */
  methods: HostMethod[];
  /** How its result on `subject` prints. A list is joined first. */
  result: string;
  isList?: boolean;
  /** What it gives, short of an error, for a path that is not there. */
  absent: "null" | "false";
  /** `FILES` afterwards, if it changes them. */
  after?: Tree;
}

const SUBJECTS = { file: "f", folder: "d", "empty folder": "empty", nothing: "new" };

function onFiles(builtin: FileBuiltin): FileCall {
  const { name, needs, request, on, gives } = builtin;
  const subject = SUBJECTS[on];
  const sample = { path: subject, text: "alpha", entry: "g", written: "x", movedTo: "moved" };
  const { moreArguments, changes, result } = exampleOf(builtin, sample);
  const [method, ...words] = request.split(" ");
  const destination = builtin.effect === "moves" ? [`@default/${sample.movedTo}`] : [];
  const onFile: HostMethod = writesText(builtin) ? "file.write" : "file.readToEnd";
  const after = Object.entries({ ...FILES, ...changes }).filter(([, entry]) => entry !== null);
  return {
    name,
    needs: [...needs],
    subject,
    call: (path) => `${name}(${[path, ...moreArguments.map(literal)].join(", ")})`,
    calls: (path) => [[method, path, ...destination, ...words].join(" ")],
    methods: [method as HostMethod, ...(method === "dir.openFile" ? [onFile] : [])],
    result: String(result),
    isList: Array.isArray(result),
    absent: gives ? "null" : "false",
    after: builtin.effect && (Object.fromEntries(after) as Tree),
  };
}

/** Each file builtin as it is used on `FILES`. */
export const FILE_CALLS: FileCall[] = FILE_BUILTINS.map(onFiles);

/** Each place where a builtin takes a path: the first argument of each, and the second of `rename`. */
export const PATH_ARGUMENTS: Pick<FileCall, "name" | "call" | "calls" | "subject" | "needs" | "after">[] = [
  ...FILE_CALLS,
  {
    ...(FILE_CALLS.find(({ name }) => name === "rename") as FileCall),
    name: "rename-to",
    subject: "moved",
    call: (path) => `rename("f", ${path})`,
    calls: (path) => [`dir.rename @default/f ${path}`],
  },
];

export function mount(operations: readonly FsOperation[] = FS_OPERATIONS, files: Tree = FILES): MountSpec {
  return { operations: [...operations], files };
}

export interface Operation {
  name: string;
  capability: keyof Grants;
  /** The least that allows it. */
  grant: Grants;
  /** A host function must be in the registry first. */
  register?: FunctionSpec[];
  /** An expression that performs it. */
  call: string;
  calls: string[];
  methods: HostMethod[];
  /** A statement that performs it and prints its result, and what that prints. */
  statement: string;
  stdout: string;
  outcome: OutcomePattern;
  files: NonNullable<Expectation["files"]>;
  /** The kinds of error that a set without its capability may give. The specifications name both for files. */
  denials: string[];
  file?: FileCall;
}

export const LOOKUP: FunctionSpec = { name: "lookup", returns: { type: "str", value: "found" } };

function operation(call: string, grant: Grants, stdout: string, more: Partial<Operation> = {}): Operation {
  return {
    name: call.slice(0, call.indexOf("(")),
    capability: Object.keys(grant)[0] as keyof Grants,
    grant,
    call,
    calls: more.methods ?? [],
    methods: [],
    statement: `print(${call})`,
    stdout,
    outcome: completed,
    files: "unchanged",
    denials: ["capability"],
    ...more,
  };
}

export const FILE_OPERATIONS: (Operation & { file: FileCall })[] = FILE_CALLS.map((file) => {
  const call = file.call(literal(file.subject));
  const described = operation(call, { mounts: { default: mount(file.needs) } }, `${file.result}\n`, {
    calls: file.calls(`@default/${file.subject}`),
    methods: file.methods,
    statement: file.isList ? `print(join(${call}, ","))` : `print(${call})`,
    files: file.after ? { default: file.after } : "unchanged",
    denials: ["sandbox", "capability"],
  });
  return { ...described, file };
});

/** CAP 12, less imports, which happen at link. */
export const OPERATIONS: Operation[] = [
  operation('env("REGION")', { env: { REGION: "north" } }, "north\n"),
  operation("now()", { clock: { unixSeconds: 1_700_000_000 } }, "true\n", {
    methods: ["clock.now"],
    statement: "print(now() > 1600000000)",
  }),
  operation("input()", { stdin: "first\nsecond\n" }, "first\n", { methods: ["stdin.readLine"] }),
  operation('print("written")', { stdout: true }, "written\n", {
    methods: ["stdout.write"],
    statement: 'print("written")',
  }),
  ...FILE_OPERATIONS,
  operation('lookup("key")', { functions: ["lookup"] }, "found\n", { methods: ["function.call"], register: [LOOKUP] }),
  operation("exit(7)", { exit: true }, "", { statement: "exit(7)", outcome: exited(7) }),
];

/** Each pair of an operation and a host method whose reply it waits for. */
export const HOST_CALLS: { name: string; operation: Operation; method: HostMethod }[] = OPERATIONS.flatMap(
  (operation) => operation.methods.map((method) => ({ name: `${operation.name}/${method}`, operation, method })),
);

export const MODULE = "@lib/m.tsg";

/** All eight kinds. The row must register `LOOKUP`. */
export const EVERY_GRANT: Grants = {
  ...Object.assign({}, ...OPERATIONS.map(({ grant }) => grant)),
  mounts: { default: mount() },
  modules: { [MODULE]: "let from_module = 1\n" },
};

export function operationNamed(name: string): Operation {
  return OPERATIONS.find((candidate) => candidate.name === name) as Operation;
}

/** An earlier run that gives the engine the operation's fake, so that "no calls" is something it could get wrong. */
export function handOver({ call, grant }: Operation): Run[] {
  return [{ script: call, grant }];
}

export function uncaughtDenial({ denials }: Operation): OutcomePattern[] {
  return denials.map((kind) => runtimeError(kind));
}

/** A parameter list for a function that could stand in for it. */
export function parametersOf({ call }: Operation): string {
  return call.endsWith("()") ? "" : call.includes(",") ? "a, b" : "a";
}
