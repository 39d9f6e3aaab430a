/** The command goes wrong on a pipe, a disk that fills, a link in the operator's path, or a builtin's edge argument. */
import { after, before, fault } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const [STREAMS, SOURCE] = ["cli/streams.ts", "cli/source.ts"];
const [ROUTING, FILE] = ["cli/legacy-files.ts", "os/file.ts"];

const FS = 'process.getBuiltinModule("node:fs")';
const WRITE_LOOP =
  "  for (let written = 0; written < bytes.length; ) written += blocking(() => writeSync(descriptor, bytes, written));";
const READ = "    const count = blocking(() => readSync(this.#descriptor, chunk));";
const READ_SOURCE = '  if (script === "-") return stdin.rest(MAX_SOURCE_BYTES + 1);';
const TAKE = "      room = end > 0 ? 0 : room - part.length;";

const onCli = (each: Fault): Fault => ({ ...each, surface: "cli" });

const writes = [
  fault("stdout-takes-one-write-for-all", "safe-grants-stdout", [
    STREAMS,
    WRITE_LOOP,
    "  blocking(() => writeSync(descriptor, bytes));",
  ]),
  fault("full-stdout-drops-the-rest", "safe-grants-stdout", [
    STREAMS,
    WRITE_LOOP,
    `  try { for (let written = 0; written < bytes.length; ) written += writeSync(descriptor, bytes, written); }
  catch (error) { if (error.code !== "EAGAIN") throw error; }`,
  ]),
  fault("stdout-resumes-from-the-start", "safe-grants-stdout", [
    STREAMS,
    "writeSync(descriptor, bytes, written)",
    "writeSync(descriptor, bytes, 0, bytes.length - written)",
  ]),
  fault("file-takes-one-write-for-all", "write-modes-hold", [
    FILE,
    "writeFileSync(this.#descriptor, bytes)",
    `${FS}.writeSync(this.#descriptor, bytes)`,
  ]),
  fault("size-on-disk-is-cut-to-32-bits", "entries-are-reported-as-they-are", [
    "os/descriptors.ts",
    "BigInt(stats.size)",
    "BigInt(stats.size >>> 0)",
  ]),
].map(onCli);

const reads = [
  fault("empty-pipe-is-the-end-of-input", "safe-option-grants", [
    STREAMS,
    READ,
    `    let count = 0;
    try { count = readSync(this.#descriptor, chunk); } catch (error) { if (error.code !== "EAGAIN") throw error; }`,
  ]),
  fault("input-waits-for-a-full-buffer", "safe-option-grants", [
    STREAMS,
    READ,
    `    let count = 0;
    for (let more = 1; more > 0 && count < chunk.length; count += more)
      more = blocking(() => readSync(this.#descriptor, chunk, count, chunk.length - count, null));`,
  ]),
  fault(
    "short-read-ends-the-stream",
    "safe-option-grants cli-stdin-source repl-keeps-committed-state",
    after(STREAMS, "  readonly #descriptor: number;", "  #ended = false;"),
    before(STREAMS, READ, "    if (this.#ended) return false;"),
    after(STREAMS, READ, "    this.#ended = count < CHUNK_BYTES;"),
  ),
  fault("short-read-ends-the-line", "safe-option-grants", [
    STREAMS,
    TAKE,
    "      room = end > 0 || chunk.byteOffset + chunk.length < CHUNK_BYTES ? 0 : room - part.length;",
  ]),
  fault("stdin-source-is-read-to-its-stated-size", "cli-stdin-source", [
    SOURCE,
    READ_SOURCE,
    `  if (script === "-") return stdin.rest(Math.min(${FS}.fstatSync(0).size, MAX_SOURCE_BYTES + 1));`,
  ]),
  fault("script-is-read-to-its-stated-size", "cli-failure-exit-code", [
    SOURCE,
    "new Reader(descriptor).rest(MAX_SOURCE_BYTES + 1)",
    `new Reader(descriptor).rest(Math.min(${FS}.fstatSync(descriptor).size || Number(${FS}.fstatSync(descriptor).isDirectory()), MAX_SOURCE_BYTES + 1))`,
  ]),
];

const REAL = `${FS}.realpathSync`;
const ROOT_NAMES = "    components: componentsOf(absolute),";

const links = [
  fault("legacy-root-is-matched-by-its-real-path", "legacy-roots", [
    ROUTING,
    ROOT_NAMES,
    `    components: componentsOf(${REAL}(absolute)),`,
  ]),
  fault("legacy-root-that-is-a-link-is-matched-by-its-target", "legacy-roots", [
    ROUTING,
    ROOT_NAMES,
    `    components: componentsOf(${FS}.lstatSync(absolute).isSymbolicLink() ? ${REAL}(absolute) : absolute),`,
  ]),
  fault("legacy-roots-are-ranked-by-real-depth", "legacy-longest-root", [
    ROUTING,
    "b.components.length - a.components.length",
    `${REAL}(sep + b.components.join(sep)).split(sep).length - ${REAL}(sep + a.components.join(sep)).split(sep).length`,
  ]),
  fault("legacy-roots-of-one-folder-are-merged", "legacy-mount-names", [
    ROUTING,
    "absolutes.map((absolute, index) => open(",
    `absolutes.filter((one, at) => !${FS}.existsSync(one) || absolutes.findIndex((other) => ${FS}.existsSync(other) && ${REAL}(other) === ${REAL}(one)) === at).map((absolute, index) => open(`,
  ]),
  fault("legacy-roots-of-one-folder-are-a-tie", "legacy-roots", [
    ROUTING,
    "new Set(absolutes).size",
    `new Set(absolutes.map((each) => ${REAL}(each))).size`,
  ]),
  onCli(
    fault(
      "deny-all-counts-the-links-above-the-root",
      "safe-option-grants",
      [
        "os/index.ts",
        "policy: symlinkPolicy };",
        `policy: symlinkPolicy, linked: ${REAL}(path) !== process.getBuiltinModule("node:path").resolve(path) };`,
      ],
      before(
        "os/walk.ts",
        "  const walk = new Walk(root);",
        '  if (root.linked && root.policy === "DenyAll") throw refusal("symlink_refused");',
      ),
    ),
  ),
];

const COLLECTIONS = "builtins/collections.ts";
const dies = (condition: string): string => `  if (${condition}) process.kill(process.pid, "SIGKILL");`;
const inSlice = (condition: string): Edit =>
  before(COLLECTIONS, "    const length = Math.max(Math.min(to, subject.length) - from, 0);", dies(condition));

const aborts = [
  fault("reversed-slice-of-a-list-aborts", "no-script-ends-the-host", inSlice("from > to && from < subject.length")),
  fault(
    "time-past-the-calendar-aborts",
    "no-script-ends-the-host",
    before(
      "builtins/time.ts",
      "  const year = BigInt(",
      dies("unixSeconds > 8_640_000_000_000n && unixSeconds < 2n ** 53n"),
    ),
  ),
].map(onCli);

export default [...writes, ...reads, ...links, ...aborts];
