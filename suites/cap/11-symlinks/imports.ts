/** An import is held to its root as a read is. Each is one input of a REPL, since a refused one ends its execution. */
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { linkTrial, madeRow } from "../../../harness/models/containment/link-table.ts";
import { moduleSaying } from "../../../harness/models/containment/operations.ts";
import { ROUTES, type Route, sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each, steps } from "../../../harness/models/containment/steps.ts";
import { type Policy, type Row, rootedAt, type Tree, type Trial } from "../../../harness/models/containment/trial.ts";

/** Every file becomes a module that says what it held. */
function importing(policy: Policy, title: string, tree: Tree, paths: string[]): Partial<Trial> {
  const modules = Object.entries({ ...tree, "root/plain": "plain" }).map(([path, entry]) => [
    path,
    typeof entry === "string" ? moduleSaying(entry) : entry,
  ]);
  const common = { title, tree: Object.fromEntries(modules) };
  // The legacy profile need not import, so a read shows that the session reached the root.
  if (policy === "any") return { ...common, steps: [...steps("file_size plain"), ...each(["import"], ...paths)] };
  const specifiers = ["plain", ...paths].map((path) => `@lib/${path}`);
  return { ...common, importRoots: { lib: "root" }, steps: each(["import"], ...specifiers) };
}

const RAW_ROUTES: Route[] = [
  { title: "a target that is not UTF-8", target: "../out\udcff", with: sampleFolder("out\udcff") },
  {
    title: "a link whose name is not UTF-8",
    target: "m\udcff",
    with: { ...sampleFolder("out"), "root/m\udcff": { link: "../out" } },
  },
];

function throughLinks(policy: Policy, routes: Route[]): Partial<Trial>[] {
  return routes
    .filter(({ caseSensitive }) => !caseSensitive || process.platform === "linux")
    .flatMap((route) =>
      (["intermediate", "final"] as const).map((place) => {
        const { tree, steps: reads } = linkTrial(policy, route, place, "read");
        return importing(policy, route.title, tree, [reads[0]?.path ?? ""]);
      }),
    );
}

function linkRows(policy: Policy): Row[] {
  return [
    madeRow(policy, "import/links", "imports-keep-to-their-root", () =>
      throughLinks(policy, [...ROUTES.out, ...ROUTES.beside, ...ROUTES.loop]),
    ),
    madeRow(policy, "import/names-that-are-not-utf8", "imports-keep-to-their-root", () =>
      throughLinks(policy, RAW_ROUTES),
    ),
  ];
}

const SAFE = "DenyAll";
const modulesAt = (...paths: string[]): Tree => Object.fromEntries(paths.map((path) => [path, moduleSaying(path)]));
const DEEP = Array(40).fill("d").join("/");

/** The same names under two mounts and under two import roots, which are called `one` and `other`. */
function sameNames(one: string, other: string): Partial<Trial>[] {
  const tree = modulesAt(
    ...["root", "lib", "lib2"].flatMap((folder) => ["a", "b", "d/a"].map((name) => `${folder}/${name}`)),
  );
  const large = `${"# a line of comment\n".repeat(7000)}${moduleSaying("the end of a large module")}`;
  const rest = ["b", "d/a", "only", "d", `${DEEP}/a`, "large"].map((path) => `@${one}/${path}`);
  return [
    {
      tree: { ...tree, ...modulesAt("root/only", `lib/${DEEP}/a`), "lib/large": large },
      mounts: { ...rootedAt(SAFE), two: { folder: "lib", policy: SAFE } },
      importRoots: { [one]: "lib", [other]: "lib2" },
      steps: [
        ...steps("file_size a"),
        ...each(["import"], `@${one}/a`, `@${other}/a`, `@${other}/b`, ...rest),
        ...steps("file_size @two/b", "file_size only"),
      ],
    },
  ];
}

/** CAP 14.1 refuses a NAME that is given twice, which may be read to cover a mount and an import root. */
function unlessRefused(given: Case): Case {
  return {
    ...given,
    async run(context) {
      const verdict = await given.run(context);
      const isRefused = verdict.status === "blocked" && verdict.findings.every(({ check }) => check === "set-up");
      return isRefused
        ? { status: "skipped", reason: "the command gives no import root the name of a mount" }
        : verdict;
    },
  };
}

/** Between two inputs, through an outer mount, other folders take the places of a root and of an import root. */
function replacedRoots(): Partial<Trial>[] {
  return [
    {
      tree: {
        ...modulesAt("root/d/a", "root/d/b", "root/new/a", "root/new/b"),
        "root/d/f": "held",
        "root/new/f": "named",
      },
      mounts: { ...rootedAt(SAFE), inner: { folder: "root/d", policy: SAFE } },
      importRoots: { lib: "root/d" },
      steps: steps(
        "read_file @inner/f",
        "import @lib/a",
        "rename d old",
        "rename new d",
        "read_file @inner/f",
        "import @lib/b",
        "write_file @inner/f",
      ),
    },
  ];
}

export default [
  ...rowCases("CAP-AT-11", { on: "safe", policy: SAFE, once: true }, [
    ...linkRows(SAFE),
    madeRow(SAFE, "import/same-names", "imports-keep-to-their-root", () => sameNames("lib", "other")),
    madeRow(SAFE, "import/special-files", "special-files-never-block", () => [
      importing(SAFE, "a FIFO", { "root/p": { special: "fifo" }, "root/s": { special: "socket" } }, ["p", "s"]),
    ]),
    madeRow(SAFE, "import/roots-replaced", "root-is-held-as-a-handle", replacedRoots),
  ]),
  ...rowCases("CAP-AT-11", { on: "safe", policy: SAFE, once: true }, [
    madeRow(SAFE, "import/named-as-a-mount", "imports-keep-to-their-root", () => sameNames("default", "two")),
  ]).map(unlessRefused),
  ...rowCases("CAP-AT-11", { on: "legacy", policy: "any", once: true }, linkRows("any")),
] satisfies Case[];
