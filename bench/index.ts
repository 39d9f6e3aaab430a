/** `npm run bench`: prints the table of docs/speed.md. */
import { cpus, loadavg, type } from "node:os";
import { Argument, Command } from "commander";
import { AIMS } from "./aims.ts";
import { DETAILS } from "./details.ts";
import { type Choices, Stage } from "./stage.ts";

const SECTIONS = { ...AIMS, ...DETAILS };

const command = new Command("npm run bench --")
  .addArgument(new Argument("[sections...]", `default: ${Object.keys(AIMS).join(" ")}`).choices(Object.keys(SECTIONS)))
  .option("--released <folder>", "an earlier kit, built, for the wire and whole sections")
  .option("--adapter <program>", "a native engine's adapter, for the wire section")
  .option("--faults <patches...>", "files from `git diff impl`, for the bail section; default: five seeded faults")
  .option("--rounds <n>", "how often to repeat short work", Number, 3)
  .option("--engine <path>", "a target of your own, for the cli and acl sections")
  .parse();

const processors = `${cpus().length} × ${cpus()[0]?.model}`;
console.log(`${processors}, ${type()}, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}\n`);
console.log("| Work | Measured | Beside | Ratio | Aim |\n| --- | --- | --- | --- | --- |");

// Extra certificates add 45 ms to each start of Node.
delete process.env.NODE_EXTRA_CA_CERTS;
const stage = new Stage();
try {
  await stage.build();
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (!(command.args.length > 0 ? command.args : Object.keys(AIMS)).includes(name)) continue;
    for (const { work, measured, beside = "", ratio = "", reach = "" } of await section(
      stage,
      command.opts<Choices>(),
    )) {
      console.log(`| ${[work, measured, beside, ratio, reach].join(" | ")} |`);
    }
  }
} finally {
  stage.remove();
}
