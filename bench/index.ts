/** `npm run bench`: prints the table of docs/speed.md. */
import { cpus, loadavg, type } from "node:os";
import { Argument, Command } from "commander";
import { type Choices, SECTIONS } from "./sections.ts";
import { Stage } from "./stage.ts";

const command = new Command("npm run bench --")
  .addArgument(new Argument("[sections...]", "default: all").choices(Object.keys(SECTIONS)))
  .option("--rounds <n>", "how often to repeat the work that takes seconds", Number, 3)
  .option("--engine <path>", "a target of your own, for the cli and acl sections")
  .parse();

const processors = `${cpus().length} × ${cpus()[0]?.model}`;
console.log(`${processors}, ${type()}, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}\n`);
console.log("| Work | Measured | Beside | Ratio | Aim |\n| --- | --- | --- | --- | --- |");

const stage = new Stage();
try {
  await stage.build();
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (command.args.length > 0 && !command.args.includes(name)) continue;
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
