/** What strace shows of a denial: nothing. */
import { CLI_OPERATIONS, mountOptions, SCRIPT_FILE } from "../../../harness/drivers/cli/invocation.ts";
import { deniedAttempts, GRANTED_NAME, TRACED_FOLDERS } from "../../../harness/drivers/cli/setups.ts";
import { DENIED_NAME, type Denial, makesNoDeniedCall, UNLISTED_FOLDER } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const lackingOneOperation = CLI_OPERATIONS.map((missing) => ({
  options: mountOptions(
    `no-${missing}`,
    `$SCRATCH/${UNLISTED_FOLDER}`,
    CLI_OPERATIONS.filter((operation) => operation !== missing),
  ),
  statements: deniedAttempts(`@no-${missing}/`, (needs) => needs.includes(missing)),
}));

const entries: Denial[] = [
  {
    name: "system-calls/mounts",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...TRACED_FOLDERS,
      options: [
        ...mountOptions("in", "../in", CLI_OPERATIONS),
        ...lackingOneOperation.flatMap(({ options }) => options),
      ],
      script: lines(
        ...lackingOneOperation.flatMap(({ statements }) => statements),
        ...["", "@out/", "@in/../out/"].flatMap((prefix) => deniedAttempts(prefix)),
        attempt(`rename("@in/${DENIED_NAME}", "@no-create/${DENIED_NAME}")`, "let refused = true"),
        `print(read_file("@in/${GRANTED_NAME}"))`,
      ),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED_NAME,
  },
  {
    name: "system-calls/legacy",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...TRACED_FOLDERS,
      profile: "legacy",
      env: { TSUMUGI_SANDBOX: "$SCRATCH/in,$SCRATCH/spare" },
      files: { ...TRACED_FOLDERS.files, spare: { dir: true } },
      script: lines(
        ...deniedAttempts("$SCRATCH/out/"),
        ...deniedAttempts(""),
        `print(read_file("$SCRATCH/in/${GRANTED_NAME}"))`,
      ),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED_NAME,
  },
  ...Object.entries({ "no-resolver": [], "outside-the-root": ["--allow-import-root", "lib=../in"] }).map(
    ([name, options]): Denial => ({
      name: `system-calls/import-${name}`,
      clause: "denial-makes-no-system-call",
      twin: "CAP-AT-23/import-root/resolves",
      invocation: {
        ...TRACED_FOLDERS,
        options,
        script: `import "${options.length > 0 ? "@out/" : ""}${DENIED_NAME}"\n`,
      },
      expect: { exit: "error", stdout: "" },
      opens: SCRIPT_FILE,
    }),
  ),
];

export default cases("CAP-AT-12", onCli(entries.map(makesNoDeniedCall)));
