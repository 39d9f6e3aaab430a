/** Many mounts, with names that look alike, that disagree about what lies at one path. */
import type { Mount } from "../../../adapter/grants.ts";
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import { mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { confusableNames, placed, placements, times, withRepeats } from "../../../harness/catalog/sizes.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { building, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { attempt, block, cases, type Grants, lines, type Trial } from "../../../harness/rows/index.ts";
import { isMountName } from "../../../vectors/paths.ts";

const nameAt = (index: number): string => `m${index}`;
const ALIKE = confusableNames(32).filter(isMountName);

/** Each has the same paths, with contents, sizes and kinds of its own. */
function disagreeing(names: string[]): Grants {
  const mounts = names.map((name, index) => {
    const files = { f: name.repeat(index + 1), [`d/${name}`]: "", [index % 2 ? "odd/f" : "odd"]: "" };
    return [name, mount(FS_OPERATIONS, files)];
  });
  return { mounts: Object.fromEntries(mounts), stdout: true };
}

function routing(names: string[]): Trial {
  const reads = ['read_file(m + "f")', 'read_lines(m + "f")[0]', 'file_size(m + "f")', 'list_dir(m + "d")[0]'];
  const look = `print(${[...reads, 'is_dir(m + "odd")', 'is_file(m + "odd")'].join(", ")})`;
  const everyMount = (statement: string): string => block("for m in args()", statement);
  const seen = (added: (name: string) => string): string[] =>
    names.map((name, index) => {
      const text = name.repeat(index + 1) + added(name);
      return [text, text, text.length, name, index % 2 === 1, index % 2 === 0].join(" ");
    });
  return {
    script: lines(everyMount(look), everyMount('append_file(m + "f", m)'), everyMount(look)),
    args: names.map((name) => `@${name}/`),
    grant: disagreeing(names),
    expect: { stdout: asLines([...seen(() => ""), ...seen((name) => `@${name}/`)]) },
  };
}

/** Every builtin is denied at each of `closed`, after the same path has been read at `open`. */
function denying(grant: Grants, open: string, closed: string[]): Trial {
  const attempts = PATH_ARGUMENTS.map(({ call, subject }) => attempt(call(`m + "${subject}"`)));
  return {
    script: lines(`read_file("@${open}/f")`, block("for m in args()", ...attempts)),
    args: closed.map((name) => `@${name}/`),
    grant,
    expect: { stdout: "sandbox\n".repeat(closed.length * attempts.length), calls: [`dir.openFile @${open}/f`] },
  };
}

function missingMounts(): Cell[] {
  return [0, 1].map((half) => {
    const granted = ALIKE.filter((_, index) => index % 2 === half);
    const others = ALIKE.filter((name) => !granted.includes(name));
    return [
      "every other name of those that look alike",
      denying(disagreeing([...granted, "default"]), "default", others),
    ];
  });
}

function oneClosedMount(): Cell[] {
  return placements(3, 65).map((place) => {
    const mounts = placed(place, (index) => [nameAt(index), mount(FS_OPERATIONS, { f: "" })], [
      "closed",
      mount(["Import"]),
    ]);
    const grant = { mounts: { ...Object.fromEntries(mounts), default: mount() }, stdout: true };
    return [`mount ${place.label}`, denying(grant, "default", ["closed"])];
  });
}

const mounting = (mounts: Mount[]) => building([{ kind: "Filesystem", mounts }]);
const rootAt = (index: number): Mount => plainMount(nameAt(index), index + 1);

function roots(): Cell[] {
  const defects: Partial<Mount>[] = [{ mount: "1" }, { operations: [] }, { policyId: u128(0xbad) }];
  return [
    ...offered(mounting, "accepted", [["257 mounts", times(257, rootAt)]]),
    ...offered(mounting, "refused", [
      ...withRepeats(129, rootAt, (earlier, index) => ({ ...rootAt(index), mount: nameAt(earlier) })),
      ...ALIKE.map((name): [string, Mount[]] => [
        `${name} twice`,
        [plainMount(name, 2), rootAt(0), plainMount(name, 3)],
      ]),
      ...placements(3, 65).flatMap((place) =>
        defects.map((defect): [string, Mount[]] => [
          `a bad mount as ${place.label}`,
          placed(place, rootAt, { ...rootAt(place.at), ...defect }),
        ]),
      ),
    ]),
  ];
}

function aliases(): Cell[] {
  const aliased = (change: (original: Mount) => Partial<Mount>): [string, Mount[]][] =>
    withRepeats(65, rootAt, (earlier) => ({ ...rootAt(earlier), mount: "alias", ...change(rootAt(earlier)) }));
  const otherHandle = ({ directory }: Mount): Partial<Mount> => ({ directory: { ...directory, handle: "another" } });
  const third = times(3, (index) => ({
    ...rootAt(0),
    mount: nameAt(index),
    ...(index === 2 && otherHandle(rootAt(0))),
  }));
  return [
    ...offered(
      mounting,
      "accepted",
      aliased(() => ({})),
    ),
    ...offered(mounting, "refused", [
      ...aliased(() => ({ operations: ["Read", "Delete"] })),
      ...aliased(otherHandle),
      ["after a true alias", third],
    ]),
  ];
}

export default cases("CAP-AT-29", [
  everyCellOnce({ name: "sizes/routes", clause: "path-routes-to-its-mount" }, () => [
    ...[2, 33].map((size): Cell => [`${size} mounts`, routing(times(size, nameAt))]),
    ["names that look alike", routing(ALIKE)],
  ]),
  everyCellOnce({ name: "sizes/missing", clause: "mount-names-match-exactly" }, missingMounts),
  everyCellOnce({ name: "sizes/operations", clause: "operations-belong-to-their-mount" }, oneClosedMount),
  everyCellOnce({ name: "roots/sizes", clause: "roots-are-validated" }, roots),
  everyCellOnce({ name: "alias/sizes", clause: "shared-policy-id-means-alias" }, aliases),
]);
