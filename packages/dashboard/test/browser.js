import { provideChromium } from "@jobwright/test-servers";
import { chromium } from "playwright-core";

export const executablePath = provideChromium();

export function launchBrowser() {
  if (!executablePath) throw new Error("Chromium was not found on PATH. Install it, as with: apt-get install chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
