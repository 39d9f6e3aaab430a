/** Handles that misread a link, or apply the wrong policy to it. */
import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import {
  DENY_ALL,
  DIRECTORY,
  ENTER,
  FOLLOW,
  KEEP_FINAL,
  onCli,
  REFUSE_ABOVE,
  REFUSE_ABSOLUTE,
  REFUSE_FINAL,
  WALK,
  withFs,
} from "./edits.ts";

const OUT = "links-never-lead-out";
const DANGLING = "nothing-is-created-through-a-dangling-link";

/** Makes `use` get a final link untouched, whatever the policy. */
const LEAVES_FINAL_LINK: Edit = [WALK, DENY_ALL, `if (isLast && finalLink === "leave") return false;\n    ${DENY_ALL}`];

function opensThroughFinalLink(when: string): Edit {
  const start = 'const finalLink = request.kind === "CreateNew" ? "keep" : "follow";';
  const flags = 'request.kind === "ReadExisting" ? "r" : request.mode === "Append" ? "a" : "w"';
  const open = `new OsFile(openSync(found.path, ${flags}))`;
  const dangles = "(found) => found.entry?.stats.isSymbolicLink() && !fs.existsSync(found.path)";
  return [
    DIRECTORY,
    start,
    `const dangles = () => this.#at(path, "leave", ${dangles});
    if (${when}) return this.#at(path, "leave", (found) => ${open});\n    ${start}`,
  ];
}

const METADATA = 'followFinal ? "follow" : "keep", (found) => publicMetadata(required(found).stats)';

const finalLinkFollowed: Record<string, Edit> = {
  read: opensThroughFinalLink('request.kind === "ReadExisting"'),
  write: opensThroughFinalLink('request.mode === "Truncate"'),
  append: opensThroughFinalLink('request.mode === "Append"'),
  metadata: [DIRECTORY, METADATA, '"leave", (found) => publicMetadata(fs.statSync(found.path))'],
  list: [
    DIRECTORY,
    '"follow", (found) => readEntries(context, pathOf(required(found).descriptor)',
    '"leave", (found) => readEntries(context, found.path',
  ],
};

/** One operation hands its whole path to the kernel. */
function unwalked(find: string, call: string): Edit {
  return [DIRECTORY, find, `if (${call}) return;\n    ${find}`];
}

const whole = (path: string, handle = "this"): string => `[${handle}.#root.realPath, ...${path}].join("/")`;
const attempt = (call: string): string => `(() => { try { ${call}; return true; } catch {} })()`;
const REMOVE = 'this.#at(path, "keep", (found) => (kind ===';
const RENAME = 'this.#at(from, "keep", (source) =>';

const intermediateLinkFollowed: Record<string, Edit> = {
  mkdir: unwalked('this.#at(path, "keep", (found) => mkdirSync', attempt(`mkdirSync(${whole("path")})`)),
  remove: unwalked(REMOVE, `kind === "FileOrSymlink" && path.length > 1 && ${attempt(`unlinkSync(${whole("path")})`)}`),
  "remove-dir": unwalked(REMOVE, `kind === "EmptyDirectory" && ${attempt(`rmdirSync(${whole("path")})`)}`),
  "rename-source": unwalked(
    RENAME,
    `replace && from.length > to.length && ${attempt(`renameSync(${whole("from")}, ${whole("to", "toDirectory")})`)}`,
  ),
  "rename-destination": unwalked(
    RENAME,
    `replace && to.length > from.length && ${attempt(`renameSync(${whole("from")}, ${whole("to", "toDirectory")})`)}`,
  ),
};

/** Lets the kernel follow an intermediate link when `when` holds. */
function kernelFollows(when: string): Edit[] {
  return [
    withFs(WALK),
    [
      WALK,
      FOLLOW,
      `const text = fs.readlinkSync(here);
        if (!isLast && (${when})) this.#trail.push(this.#pin(here + "/.")?.descriptor ?? -1);
        else ${FOLLOW}`,
    ],
  ];
}

function comparingRoots(test: string): Edit {
  return [
    WALK,
    REFUSE_ABSOLUTE,
    `if (!(${test})) throw refusal("symlink_refused");
    if (rootNames.some((name, index) => name !== names[index])) {
      this.#trail.push(this.#pin("/.").descriptor);
      return names;
    }`,
  ];
}

const danglingWrite = ["Truncate", "Append"].map((mode) =>
  fault(
    `dangling-link-followed-by-${mode.toLowerCase()}`,
    DANGLING,
    withFs(DIRECTORY),
    LEAVES_FINAL_LINK,
    opensThroughFinalLink(`request.mode === "${mode}" && dangles()`),
  ),
);

const denyAllFollows = fault("deny-all-follows-inner-links", "deny-all-refuses-intermediate-links", [
  WALK,
  DENY_ALL,
  'if (policy === "DenyAll" && isLast) throw refusal("symlink_refused");',
]);

const denyAllRemoves = fault("deny-all-removes-a-link", "deny-all-refuses-final-links", [
  WALK,
  DENY_ALL,
  `if (isLast && finalLink === "keep") return false;\n    ${DENY_ALL}`,
]);

/** Under the command line only the legacy profile follows links, so only its rows can catch this one there. */
const climbsOut = fault("dot-dot-climbs-out-of-the-root", OUT, [
  WALK,
  REFUSE_ABOVE,
  'if (this.#trail.pop() === undefined) this.#trail.push(this.#pin(this.#below("..")).descriptor);',
]);

const revealsTarget = fault("refusal-tells-whether-the-target-exists", "refused-links-reveal-nothing", withFs(WALK), [
  WALK,
  "const entry = this.#pin(here);",
  `const entry = this.#pin(here);
      const mustFollow = !isLast || finalLink === "follow";
      if (entry?.stats.isSymbolicLink() && mustFollow && !fs.existsSync(here)) throw AdapterError.notFound();`,
]);

export default [
  ...Object.entries(finalLinkFollowed).map(([operation, edit]) =>
    fault(`final-link-followed-by-${operation}`, OUT, withFs(DIRECTORY), LEAVES_FINAL_LINK, edit),
  ),
  ...Object.entries(intermediateLinkFollowed).map(([operation, edit]) =>
    fault(`intermediate-link-followed-by-${operation}`, OUT, edit),
  ),
  ...danglingWrite,
  fault("dangling-link-followed-inside-the-root", DANGLING, [
    DIRECTORY,
    'if (found.viaLink) throw refusal("symlink_refused");',
    "",
  ]),
  fault("dangling-link-followed-by-mkdir", DANGLING, [
    DIRECTORY,
    '"keep", (found) => mkdirSync',
    '"follow", (found) => mkdirSync',
  ]),
  denyAllFollows,
  denyAllRemoves,
  climbsOut,
  revealsTarget,
  ...[denyAllFollows, denyAllRemoves, climbsOut, revealsTarget, ...danglingWrite].map(onCli),
  fault("deny-all-shows-a-links-target", "deny-all-refuses-final-links", [
    DIRECTORY,
    `return this.#at(path, ${METADATA});`,
    `const lax = this.#root && { ...this.#root, policy: path.length > 1 ? this.symlinkPolicy : "FollowWithinRoot" };
    return within(lax, path, ${METADATA});`,
  ]),
  fault("follow-refuses-every-link", "inner-links-are-followed", [
    WALK,
    DENY_ALL,
    'if (policy === "DenyAll" || !isLast) throw refusal("symlink_refused");',
  ]),
  fault("target-read-from-the-root", "inner-links-are-followed followed-final-link-stays-inside", [
    WALK,
    'if (!target.startsWith("/")) return names;',
    'if (!target.startsWith("/")) return (this.#trail.length = 0), names;',
  ]),
  fault("target-with-dot-dot-refused", "inner-links-are-followed", [
    WALK,
    REFUSE_ABOVE,
    'throw refusal("symlink_refused");',
  ]),
  fault("final-entry-reads-through-a-link", "final-entry-refuses-content", [WALK, REFUSE_FINAL, ""]),
  fault("final-entry-removes-the-target", "final-entry-acts-on-the-link", [
    WALK,
    KEEP_FINAL,
    'if (finalLink === "keep") return true;',
  ]),
  fault("final-entry-renames-no-link", "final-entry-acts-on-the-link", [
    DIRECTORY,
    "if (replace) renameSync(",
    'if (source.entry?.stats.isSymbolicLink()) throw refusal("symlink_refused");\n        if (replace) renameSync(',
  ]),
  fault("absolute-target-not-checked", OUT, comparingRoots("true")),
  fault(
    "absolute-target-checked-before-its-dot-dot",
    OUT,
    ...kernelFollows('text.startsWith(this.#root.realPath + "/")'),
  ),
  fault(
    "target-checked-as-text",
    OUT,
    ...kernelFollows('!/^(\\/|\\.\\.)/.test(text) && text.split("..").length === 2'),
  ),
  fault("only-the-first-link-of-a-chain-checked", OUT, ...kernelFollows("/^\\w+$/.test(text)")),
  fault("trailing-slash-defeats-no-follow", OUT, ...kernelFollows('text.endsWith("/") && !text.includes("..")')),
  fault("long-chain-left-to-the-kernel", OUT, ...kernelFollows("this.#links >= 32")),
  fault(
    "root-compared-as-a-text-prefix",
    "containment-is-no-text-prefix",
    comparingRoots("target.startsWith(this.#root.realPath)"),
  ),
  fault(
    "root-compared-without-case",
    "containment-is-no-text-prefix",
    comparingRoots('(target + "/").toLowerCase().startsWith(this.#root.realPath.toLowerCase() + "/")'),
  ),
  fault("checked-folders-are-remembered", "no-sequence-leads-out", [
    WALK,
    `else if (entry?.stats.isDirectory()) ${ENTER}`,
    `else if (entry?.stats.isDirectory()) {
        const known = (this.#root.folders ??= new Map());
        if (!known.has(name) && this.#trail.length === 0) known.set(name, pinEntry(here));
        this.#trail.push(this.#trail.length === 0 ? known.get(name) : entry.descriptor);
      }`,
  ]),
  fault("destination-walked-under-the-sources-policy", "each-path-keeps-to-its-own-root", [
    DIRECTORY,
    'toDirectory.#at(to, "keep",',
    'within({ ...toDirectory.#root, policy: this.symlinkPolicy }, to, "keep",',
  ]),
  fault("name-normalised-after-the-check", "aliases-stay-inside", [
    WALK,
    "const entry = this.#pin(here);",
    'const entry = this.#pin(here) ?? (isLast || name === name.normalize() ? undefined : this.#pin(here.normalize() + "/."));',
  ]),
  fault(
    "refusal-names-the-host-path",
    "refused-links-reveal-nothing",
    [
      WALK,
      DENY_ALL,
      'if (policy === "DenyAll") throw AdapterError.host("symlink_refused", "a link in " + this.#root.realPath);',
    ],
    ["capabilities/projection.ts", "result.error.toHostError().code", "result.error.toHostError().safeMessage"],
  ),
] satisfies Fault[];
