/** Takes the picture of a report that the README shows. */
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.ts";

const [report, path, scheme] = process.argv.slice(2);
if (!report || !path) throw new Error("usage: screenshot.ts INDEX_HTML PNG [dark]");

const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1200, height: 960 },
  colorScheme: scheme === "dark" ? "dark" : "light",
});
await page.goto(pathToFileURL(report).href);
await page.screenshot({ path });
await browser.close();
