/** Handles that are right on a tree at rest, and wrong on one that changes. */
import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import { BY_NAME, DIRECTORY, ENTER, FILES, FOLLOW, onCli, REFUSE_ABOVE, WALK, withFs } from "./edits.ts";

const RACED = "check-and-use-share-a-handle";

function opening(when: string, path: string): Edit {
  return [DIRECTORY, "openSync(pathOf(descriptor), flags)", `openSync(${when} ? ${path} : pathOf(descriptor), flags)`];
}

/** For each operation whose last system call follows a link, that call made on `path`. */
function following(path: string): Record<string, Edit> {
  return {
    read: opening('request.kind === "ReadExisting"', path),
    write: opening('request.mode === "Truncate"', path),
    append: opening('request.mode === "Append"', path),
    create: [DIRECTORY, "openSync(found.path, flags | CREATE_NEW)", `openSync(${path}, flags | O_CREAT)`],
    metadata: [
      DIRECTORY,
      "publicMetadata(required(found).stats)",
      `publicMetadata(required(found) && fs.statSync(${path}))`,
    ],
    list: [DIRECTORY, "pathOf(required(found).descriptor)", `required(found) && ${path}`],
  };
}

const byName: Record<string, Edit> = {
  ...following("found.byName"),
  mkdir: [DIRECTORY, "mkdirSync(found.path)", "mkdirSync(found.byName)"],
  remove: [DIRECTORY, "unlinkSync(found.path)", "unlinkSync(found.byName)"],
  "remove-dir": [DIRECTORY, "rmdirSync(found.path)", "rmdirSync(found.byName)"],
  "rename-source": [
    DIRECTORY,
    "renameSync(source.path, destination.path)",
    "renameSync(source.byName, destination.path)",
  ],
  "rename-destination": [
    DIRECTORY,
    "renameSync(source.path, destination.path)",
    "renameSync(source.path, destination.byName)",
  ],
};

const lstatThenUse = Object.entries(byName).map(([operation, edit]) =>
  fault(`lstat-then-${operation}`, RACED, withFs(DIRECTORY), BY_NAME, edit),
);

/** The folders on the way are held, and only the last name is looked up twice. */
const lastNameTwice = Object.entries(following("found.path")).map(([operation, edit]) =>
  fault(`last-name-checked-then-${operation}`, RACED, withFs(DIRECTORY), edit),
);

const realpathThenOpen = fault(
  "realpath-then-open",
  `${RACED} race-stress-changes-nothing-outside`,
  withFs("os/descriptors.ts"),
  [
    "os/descriptors.ts",
    "function pathOf(descriptor: number): string {",
    'function pathOf(descriptor) {\n  return fs.readlinkSync("/proc/self/fd/" + descriptor);',
  ],
  ["os/index.ts", "readlinkSync(pathOf(descriptor))", "pathOf(descriptor)"],
);

export default [
  realpathThenOpen,
  ...lstatThenUse,
  ...lastNameTwice,
  ...[realpathThenOpen, ...lstatThenUse.filter(({ name }) => /read|remove$/.test(name))].map(onCli),
  fault("folder-checked-then-opened", RACED, withFs(WALK), [
    WALK,
    ENTER,
    'this.#trail.push(this.#opened[this.#opened.push(fs.openSync(here, "r")) - 1]);',
  ]),
  fault("link-checked-then-left-to-the-kernel", RACED, withFs(WALK), [
    WALK,
    FOLLOW,
    `const target = this.#target(here);
        const plain = !isLast && target.length === 1 && !fs.readlinkSync(here).startsWith("/");
        if (!plain || target[0] === ".." || !fs.lstatSync(this.#below(target[0])).isDirectory()) remaining.unshift(...target);
        else this.#trail.push(this.#opened[this.#opened.push(fs.openSync(here, "r")) - 1]);`,
  ]),
  fault("parent-opened-with-dot-dot", RACED, [
    WALK,
    REFUSE_ABOVE,
    `const above = this.#below("..");
        ${REFUSE_ABOVE}
        if (this.#trail.pop() !== undefined) this.#trail.push(this.#pin(above).descriptor);
        else if (this.#pin(above).stats.ino !== fstatSync(this.#root.descriptor).ino) this.#trail.push(this.#pin(above).descriptor);`,
  ]),
  fault("root-kept-as-a-path", "root-is-held-as-a-handle", [
    WALK,
    "this.#root = root;",
    'this.#root = { ...root, descriptor: this.#pin(root.realPath + "/.").descriptor };',
  ]),
  fault("write-opens-once-to-truncate-and-again-to-write", "open-file-stays-bound", [
    FILES,
    "open.step(granted.root.adapter, (context) => file.writeAll(context, Buffer.from(content.join()))),",
    `withFile(granted, open, { kind: "Upsert", mode: "Append" }, (again) =>
          open.step(granted.root.adapter, (context) => again.writeAll(context, Buffer.from(content.join())))),`,
  ]),
] satisfies Fault[];
