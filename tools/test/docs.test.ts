import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { transformWithOxc } from "vite";
import { afterAll, describe, expect, test } from "vitest";
import { REPOSITORY } from "../dist/corpus.js";
import { codeBlocks, firstMissing, runShown, shownCommands } from "../dist/doc-pages.js";

const pagesIn = (folder) =>
  readdirSync(join(REPOSITORY, folder))
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file));
const pages = [...pagesIn("."), ...pagesIn("docs")];
const scratch = mkdtempSync(join(tmpdir(), "warpsmith-docs-"));
afterAll(() => rmSync(scratch, { recursive: true }));
symlinkSync(join(REPOSITORY, "tools", "node_modules"), join(scratch, "node_modules"), "junction");

const helps = new Map();
function helpOf(command) {
  if (!helps.has(command)) helps.set(command, runShown(`warpsmith help ${command}`, scratch));
  return helps.get(command);
}

function anchorsOf(path) {
  const headings = readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm);
  return Array.from(headings, ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("output is matched in order", () => {
  expect(firstMissing(["a … c", "d"], "a  b c\nd")).toBeUndefined();
  expect(firstMissing(["d", "a"], "a b c d")).toBe("a");
});

describe.each(pages)("%s", (page) => {
  const path = join(REPOSITORY, page);
  const blocks = codeBlocks(page);
  const isProgram = ({ language, text }) => language === "ts" && text.startsWith("import ");

  test("its links lead somewhere", () => {
    const prose = readFileSync(path, "utf8").replace(/^```[\s\S]*?^```$|`[^`\n]*`/gm, "");
    const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const linked = file ? join(dirname(path), file) : path;
      return !existsSync(linked) || (anchor !== "" && !anchorsOf(linked).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  const unrun = blocks
    .filter(({ language }) => language === "sh")
    .flatMap(({ text }) => [...text.matchAll(/^(?:npx )?warpsmith ([a-z-]+)([^|#\n]*)/gm)]);
  test.runIf(unrun.length > 0)("the commands and options that it names exist", () => {
    for (const [line, command, rest] of unrun) {
      const { status, printed } = helpOf(command);
      expect(status, line).toBe(0);
      for (const option of rest.match(/(?<= )--[a-z-]+/g) ?? []) expect(printed, line).toContain(option);
    }
  });

  test.runIf(blocks.some((block) => block.language === "console" || isProgram(block)))(
    "its examples run as shown",
    async () => {
      const cwd = mkdtempSync(join(scratch, "page-"));
      cpSync(join(REPOSITORY, "examples"), join(cwd, "examples"), { recursive: true });
      for (const block of blocks) {
        if (isProgram(block)) {
          writeFileSync(join(cwd, "example.mjs"), (await transformWithOxc(block.text, "example.ts")).code);
          const { status, stderr } = spawnSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8" });
          expect(status, block.text + stderr).toBe(0);
        }
        for (const { command, status, output } of block.language === "console" ? shownCommands(block) : []) {
          const { status: given, printed } = runShown(command, cwd);
          expect({ status: given, missing: firstMissing(output, printed) }, `${command}\n${printed}`).toEqual(
            { status },
          );
        }
      }
    },
    180_000,
  );
});
