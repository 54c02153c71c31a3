// Remakes docs/dashboard.png from the coffee shop. After a build: node packages/dashboard/scripts/screenshot.js [seconds]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../test/browser.js";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const seconds = Number(process.argv[2] ?? 600);

const shop = spawn(process.execPath, [inRepository("examples/coffee-shop/dist/main.js"), "--dashboard"], {
  env: { ...process.env, PORT: "0" },
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const [url] = /http:\S+/.exec((await once(shop.stdout, "data"))[0]);
  console.log(`Letting the graphs at ${url} fill for ${seconds} s.`);
  await sleep(seconds * 1000);
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  await page.goto(url);
  await page.screenshot({ path: inRepository("docs/dashboard.png") });
  await browser.close();
} finally {
  shop.kill();
}
