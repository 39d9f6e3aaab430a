/** What strace shows of a denial: nothing. Only names that the script alone knows count, so a launcher's calls do not. */
import { callOf, FILE_BUILTINS } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions, SCRIPT_FILE } from "../../../harness/drivers/cli/invocation.ts";
import { DENIED_NAME, type Denial, makesNoDeniedCall, UNLISTED_FOLDER } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const GRANTED = "granted-7c1e";

/** Each builtin that `isDenied`, on a path that exists and on one that does not. */
function attempts(prefix: string, isDenied: (needs: string[]) => boolean = () => true): string[] {
  return FILE_BUILTINS.filter(({ needs }) => isDenied(needs)).flatMap((builtin) =>
    [DENIED_NAME, `${DENIED_NAME}-absent`].map((leaf) => attempt(callOf(builtin, prefix + leaf), "let refused = true")),
  );
}

const files = Object.fromEntries(
  ["work", "out", UNLISTED_FOLDER].map((folder) => [`${folder}/${DENIED_NAME}`, "present"]),
);
const setting = { cwd: "work", files: { ...files, [`in/${GRANTED}`]: "granted" } };
const DONE = 'print("done")';

const lackingOneOperation = CLI_OPERATIONS.map((missing) => ({
  options: mountOptions(
    `no-${missing}`,
    `$SCRATCH/${UNLISTED_FOLDER}`,
    CLI_OPERATIONS.filter((operation) => operation !== missing),
  ),
  statements: attempts(`@no-${missing}/`, (needs) => needs.includes(missing)),
}));

const entries: Denial[] = [
  {
    name: "CAP-AT-23/system-calls/no-option",
    clause: "safe-no-system-call",
    invocation: {
      ...setting,
      script: lines(...["", "@default/", "$SCRATCH/out/"].flatMap((prefix) => attempts(prefix)), DONE),
    },
    expect: { stdout: "done\n" },
    opens: SCRIPT_FILE,
  },
  {
    name: "system-calls/mounts",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...setting,
      options: [
        ...mountOptions("in", "../in", CLI_OPERATIONS),
        ...lackingOneOperation.flatMap(({ options }) => options),
      ],
      script: lines(
        ...lackingOneOperation.flatMap(({ statements }) => statements),
        ...["", "@out/", "@in/../out/"].flatMap((prefix) => attempts(prefix)),
        attempt(`rename("@in/${DENIED_NAME}", "@no-create/${DENIED_NAME}")`, "let refused = true"),
        `print(read_file("@in/${GRANTED}"))`,
      ),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED,
  },
  {
    name: "system-calls/legacy",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...setting,
      profile: "legacy",
      env: { TSUMUGI_SANDBOX: "$SCRATCH/in,$SCRATCH/spare" },
      files: { ...setting.files, spare: { dir: true } },
      script: lines(...attempts("$SCRATCH/out/"), ...attempts(""), `print(read_file("$SCRATCH/in/${GRANTED}"))`),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED,
  },
  ...Object.entries({ "no-resolver": [], "outside-the-root": ["--allow-import-root", "lib=../in"] }).map(
    ([name, options]): Denial => ({
      name: `system-calls/import-${name}`,
      clause: "denial-makes-no-system-call",
      twin: "CAP-AT-23/import-root/resolves",
      invocation: { ...setting, options, script: `import "${options.length > 0 ? "@out/" : ""}${DENIED_NAME}"\n` },
      expect: { exit: "error", stdout: "" },
      opens: SCRIPT_FILE,
    }),
  ),
];

export default cases("CAP-AT-12", onCli(entries.map(makesNoDeniedCall)));
