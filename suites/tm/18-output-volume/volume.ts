/** How much a script may print, send to the host and receive from it. */
import { FETCH, folder } from "../../../harness/catalog/host.ts";
import { byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { boundaries } from "../../../harness/models/boundary.ts";
import { block, budgetExceeded, cases, lines } from "../../../harness/rows/index.ts";

const LONG = MULTI_BYTE.repeat(20);
const payload = { least: byteLength(LONG) };

const REQUESTS = {
  print: { script: `print("${LONG}")`, grant: { stdout: true }, short: { calls: [] } },
  fetch: { script: `fetch("${LONG}")`, grant: { functions: ["fetch"] }, short: { calls: [] } },
  "calls-add-up": {
    script: lines(`fetch("${LONG}")`, `fetch("${LONG}")`),
    grant: { functions: ["fetch"] },
    short: { calls: ["function.call"] },
  },
  "fetch-nested": { script: `fetch(1, [{"k": ["${LONG}"]}])`, grant: { functions: ["fetch"] }, short: { calls: [] } },
  "fetch-key": { script: `fetch({"${LONG}": 1})`, grant: { functions: ["fetch"] }, short: { calls: [] } },
};

const RESPONSES = {
  input: { script: "input()", grant: { stdin: `${LONG}\n` }, boundsReads: true },
  env: { script: 'env("KEY")', grant: { env: { KEY: LONG } } },
  list_dir: { script: 'list_dir("d")', grant: folder({ [`d/${LONG}`]: "" }) },
};

export default [
  ...boundaries("TM-AT-18", [
    ...Object.entries(REQUESTS).map(([name, run]) => ({
      name: `request-${name}`,
      clause: "host-request-boundary",
      register: FETCH,
      resource: "HostRequestBytes" as const,
      amount: payload,
      ...run,
    })),
    ...Object.entries(RESPONSES).map(([name, run]) => ({
      name: `response-${name}`,
      clause: "host-response-boundary",
      resource: "HostResponseBytes" as const,
      amount: payload,
      ...run,
    })),
    {
      name: "request-plus-response",
      clause: "host-call-bytes-boundary",
      register: [{ name: "fetch", returns: "arguments" }],
      script: lines(REQUESTS.fetch.script, REQUESTS.fetch.script),
      grant: { functions: ["fetch"] },
      resource: "HostCallBytes",
      amount: { least: 4 * payload.least },
      zero: { calls: [] },
    },
  ]),
  ...cases("TM-AT-18", [
    {
      name: "endless-printing",
      clause: "output-bytes-boundary",
      script: block("while true", 'print("abc")'),
      grant: { stdout: true },
      limits: { OutputBytes: 22 },
      expect: {
        outcome: budgetExceeded("OutputBytes"),
        stdout: "abc\n".repeat(5),
        usage: { OutputBytes: 20, OutputCalls: { least: 5, most: 6 } },
      },
    },
    {
      name: "failure-fields",
      clause: "budget-failure-fields",
      script: lines('print("abc")', 'print("defgh")'),
      grant: { stdout: true },
      limits: { OutputBytes: 7 },
      expect: {
        outcome: budgetExceeded("OutputBytes"),
        failure: { limit: 7, used: 4, requested: 6, phase: ["Run", "HostCall"] },
      },
    },
  ]),
];
