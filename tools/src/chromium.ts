import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { SetupError } from "./corpus.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** $CHROMIUM, or the first on PATH. */
export function launchChromium(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new SetupError("Chromium is not on PATH. Install it, or name it in $CHROMIUM.");
  return chromium.launch({ executablePath });
}
