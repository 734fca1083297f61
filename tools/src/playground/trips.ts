// The playground's tests. Each starts on the first screen of a fresh browser profile.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../corpus.ts";
import { HEAD, longKernel } from "../long-kernel.ts";
import { outputOf } from "../released/checkout.ts";
import type { Visitor } from "./visitor.ts";

const example = (name: string): Buffer => readFileSync(join(REPOSITORY, "examples", name));
const assembled = (text: string, ...options: string[]): Buffer =>
  outputOf(REPOSITORY, ["asm", "-", "-o", "-", ...options], text);
const REDUCE = "cubins/reduce.sm_86.cubin";
/** Every character that means something to HTML. */
const ODD_NAME = "<img src=x onerror=alert(1)>&amp;'";

async function wholeTrip(visitor: Visitor): Promise<void> {
  const { page } = visitor;
  await visitor.look("first-screen");
  await visitor.drop("reduce.cubin", example(REDUCE));
  assert.equal(await visitor.verdict(), "unchanged");
  const figures = () => page.innerText("#views .figures");
  const figuresBefore = await figures();
  const arrow = page.locator('.arrows [data-ends="34 35"]');
  await arrow.waitFor({ state: "attached" });

  await visitor.replace("[B0-----:R-:W-:Y:S05]  @!P0 FADD", "[B------:R-:W-:Y:S05]  @!P0 FADD");
  await visitor.sees("#problems .error", /FADD on line \d+ reads R2 while LDS/);
  await visitor.sees(".cm-line:has(.cm-lintRange-error)", "FADD R3, R3, R2");
  assert.equal(await visitor.verdict(), "different");
  await arrow.waitFor({ state: "detached" });
  await visitor.look("hazard");
  await (await visitor.sees("#problems button", "Wait for scoreboard 0")).click();
  assert.equal(await visitor.verdict(), "unchanged");
  await arrow.waitFor({ state: "attached" });

  const [old, slower] = ["Y:S05]  @!P0 FADD", "Y:S15]  @!P0 FADD"];
  await visitor.replace(old, slower);
  assert.equal(await visitor.verdict(), "proved");
  await visitor.look("proved");
  await page.reload();
  assert.equal(await visitor.verdict(), "proved");
  const text = outputOf(REPOSITORY, ["dis", join(REPOSITORY, "examples", REDUCE)]).toString();
  assert.deepEqual(await visitor.download("#save-cubin"), assembled(text.replace(old, slower)));
  assert.equal(`${await visitor.download("#save-text")}`, text.replace(old, slower));

  const load = "[B------:R-:W4:-:S05] LDS.128 R40, [RZ] ;\n";
  await visitor.replace("MOV R5, 0x80 ;", "MOV R5, 0x80 ;\n@P1 EXIT ;");
  await visitor.replace("[B0-----:R-:W-:Y:S15]", `${load}[B0---4-:R-:W-:Y:S15]`);
  await visitor.verdict();
  assert.equal(await page.locator(".graph .node").count(), 9);
  await page.waitForSelector(".arrows .s4", { state: "attached" });
  const cycles = (shown: string) => /[\d,.]+ cycles/.exec(shown)?.[0];
  assert.notEqual(cycles(await figures()), cycles(figuresBefore));
  await page.click("#revert");
  await visitor.sees("#proof", "Not edited yet");
  assert.equal(await figures(), figuresBefore);
  assert.deepEqual(
    visitor.requests.filter((request) => /sm_(?!8[06])\d+\w*-.*\.js/.test(request)),
    [],
    "other targets' tables were loaded",
  );
}

async function byKeyboard(visitor: Visitor): Promise<void> {
  const { keyboard } = visitor.page;
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await keyboard.press(key.replace("Mod", "ControlOrMeta"));
  };
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await visitor.verdict();
  await visitor.replace("B-----5", "B------");
  await visitor.sees("#problems", "scoreboard 5");
  await press("Mod+Home", "F8", "Mod+.");
  assert.equal(await visitor.verdict(), "unchanged");

  await visitor.look("hover", async () => {
    await visitor.find("FADD R3, R3, R2");
    await press("ArrowLeft", "Mod+k");
    await visitor.sees(".explanation", "FADD: Adds");
  });
  await press("End", "ArrowLeft", "ArrowLeft", "Mod+Enter");
  await visitor.sees(".cm-activeLine", "LDS R2, [R2]");

  await visitor.find(".L_110:");
  await press("ArrowLeft", "F2");
  await visitor.sees(".cm-line", "BRA `(renamed)");
  await visitor.look("completion", async () => {
    await visitor.find("FADD");
    await press("ArrowRight", "Mod+Space");
    await visitor.sees(".cm-tooltip-autocomplete", "FADD");
  });
  await press(".");
  await (await visitor.sees(".cm-tooltip-autocomplete li", "FTZ")).click();
  await visitor.sees(".cm-activeLine", "FADD.FTZ R3");
  assert.equal(await visitor.verdict(), "different");
}

async function examples(visitor: Visitor): Promise<void> {
  const { page } = visitor;
  const open = async (title: string): Promise<void> => {
    await (await visitor.sees("#examples button", title)).click();
    await visitor.verdict();
  };
  await open("Tensor-core");
  await visitor.sees(".loops", "an iteration, limited by");
  await page.click(".loops a");
  await page.waitForSelector(".cm-line:has([data-cycles]) + .cm-activeLine");
  await visitor.look("gemm");
  await page.fill("#block", "256");
  await visitor.sees(".occupancy", "of 256 threads");
  await page.fill("#block", "");
  await page.click("#close");
  await open("by hand");
  await visitor.replace("TILE = 64", "TILE = 128");
  assert.equal(await visitor.verdict(), "different");
  await visitor.sees("#problem-count", "none");
  await visitor.look("authored");
  await page.click("#close");
  await open("several chips");
  await page.selectOption("#source", { index: (await page.locator("#source option").count()) - 1 });
  await visitor.sees(".cm-line", ".target sm_120");
  await visitor.verdict();
  await visitor.look("fatbin");
}

async function otherFiles(visitor: Visitor): Promise<void> {
  const { page } = visitor;
  const wrong: readonly [contents: string | Uint8Array, message: RegExp][] = [
    ["", /this file is empty/],
    ["Dear reader,\n", /text of no known format.*Give a cubin/],
    [".version 8.0\n.target sm_86\n", /is PTX.*ptxas/],
    [new Uint8Array(64), /binary data of no known format/],
    [example(REDUCE).subarray(0, 900), /beyond|cut|end/],
  ];
  for (const [contents, message] of wrong) {
    await visitor.choose(ODD_NAME, contents);
    assert.ok((await (await visitor.sees("#failure", message)).innerText()).startsWith(ODD_NAME));
  }
  await visitor.look("wrong-file");

  await visitor.choose("listing.txt", readFileSync(join(REPOSITORY, "packages/cli/test/saxpy.sm_86.txt")));
  await visitor.sees("#proof", "read-only");
  await visitor.sees("#views", "Register pressure");
  await visitor.look("listing");
  const dumps = [86, 75].map((sm) =>
    outputOf(REPOSITORY, ["dump", join(REPOSITORY, `examples/cubins/saxpy.sm_${sm}.cubin`)]),
  );
  await visitor.choose("two.txt", Buffer.concat(dumps));
  await visitor.sees("#file-name", "two.txt");
  assert.deepEqual(await page.locator("#kernel option").allInnerTexts(), ["sm_86: saxpy", "sm_75: saxpy"]);

  await visitor.choose("alone.wsass", `${HEAD}.include "body.inc"\n`);
  await visitor.sees("#problems .error", /body.inc was not found.*together with this file/);
  await visitor.sees("#proof", "came with errors");

  await visitor.choose("new.cubin", example("cubins/saxpy.sm_120.cubin"));
  await visitor.sees("#file-name", "new.cubin");
  await visitor.replace("B--2---", "B------");
  await visitor.sees("#problems .warning", "Mercury");
  await visitor.sees("#problems .error:first-child", "may still be writing");

  const text = `${HEAD}.kernel "${ODD_NAME}"\nEXIT ;\n.kernel _Z4fillPfi\nEXIT ;\n`;
  await visitor.choose("odd.wsass", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  await visitor.sees("#file-name", "odd.wsass");
  assert.deepEqual(await page.locator("#kernel option").allInnerTexts(), [ODD_NAME, "fill(float*, int)"]);
  assert.deepEqual(await visitor.download("#save-cubin"), assembled(text));
  await visitor.replace("EXIT", "EXITT");
  await page.click("#save-cubin");
  await visitor.sees("#failure", "no cubin, because of line 4: sm_86 has no EXITT");
  assert.equal(await page.locator("img").count(), 0);
}

/** The page's own processor time is measured, since elapsed time depends on what else the machine does. */
async function largeCubin(visitor: Visitor): Promise<void> {
  const { page } = visitor;
  const text = HEAD + Array.from({ length: 125 }, (_, number) => longKernel(`k${number}`, 5000)).join("");
  const cubin = assembled(text, "--no-check");
  assert.ok(cubin.length > 10e6);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const scriptSeconds = async (): Promise<number> =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      ?.value ?? Number.NaN;
  await visitor.choose("large.cubin", cubin);
  const before = await scriptSeconds();
  await visitor.sees("#status", "Reading large.cubin");
  await page.click("#theme");
  assert.equal(
    await page.evaluate("document.documentElement.dataset.theme + document.querySelector('#bench').hidden"),
    "darktrue",
  );
  await visitor.verdict();
  const busy = (await scriptSeconds()) - before;
  console.log(
    `  opening ${(cubin.length / 1e6).toFixed(1)} MB took ${Math.round(1000 * busy)} ms of the page's thread in all`,
  );
  assert.ok(busy < 1, "the page did too much of the work itself");
  await page.click("#theme");

  await page.selectOption("#kernel", "k100");
  await visitor.sees(".cm-line", ".kernel k100");
  await visitor.replace("Y:S13]", "Y:S03]");
  await (await visitor.sees("#problems button", "Raise the stall to 13")).click();
  await visitor.replace("Y:S13]", "Y:S14]");
  assert.equal(await visitor.verdict(), "on-request");
  await visitor.look("large");
  const at = text.indexOf("Y:S13]", text.indexOf(".kernel k100\n"));
  const edited = assembled(`${text.slice(0, at)}Y:S14]${text.slice(at + "Y:S13]".length)}`, "--no-check");
  assert.ok((await visitor.download("#save-cubin")).equals(edited));
}

export const TRIPS: Readonly<Record<string, (visitor: Visitor) => Promise<void>>> = {
  whole: wholeTrip,
  keyboard: byKeyboard,
  examples,
  files: otherFiles,
  large: largeCubin,
};
