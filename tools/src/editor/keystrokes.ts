import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Range } from "vscode-languageserver-protocol/node";
import { runTool, userPath } from "../corpus.ts";
import { Client } from "./client.ts";
import { SOURCES } from "./sources.ts";

const HELP = `Usage: npm run keystrokes -- [--kernels COUNT] [--only PATTERN] [--pause SECONDS] [FILE ...]

Times \`warpsmith lsp\` from a keystroke to its diagnostics. In the middle of the file it opens a line, types an
instruction into it, saves, changes it ten times, takes its control field away, edits it again and deletes the line. With
no file it takes kernels of 5,000 instructions in each kind of source whose name matches: one, and then a hundred
(with macros, fifty). Near the end it pauses, by default for 20 seconds, since V8 treats an idle process differently.`;

const TYPED = "[B------:R-:W-:-:S05] NOP ;";
const CHANGES = 10;
/** Without its control field, the line has its kernel scheduled. */
const OPEN_CHANGES = 4;
/** The pause comes this many edits before the end. */
const BEFORE_END = 3;
/** In ms, between saving and the next keystroke. */
const AFTER_SAVING = 100;

/** The edits, each with whether it leaves a text that assembles. */
function editsAt(line: number, canSchedule: boolean): { range: Range; text: string; isWhole: boolean }[] {
  const within = (start: number, end = start): Range => Range.create(line, start, line, end);
  const digit = TYPED.indexOf("]") - 1;
  const withoutField = [
    { range: within(0, TYPED.indexOf("N")), text: "", isWhole: true },
    ...Array.from({ length: OPEN_CHANGES }, () => ({ range: within(0), text: " ", isWhole: true })),
  ];
  return [
    { range: within(0), text: "\n", isWhole: true },
    ...Array.from(TYPED, (text, at) => ({ range: within(at), text, isWhole: at >= TYPED.indexOf("P") })),
    ...Array.from({ length: CHANGES }, (_, turn) => ({
      range: within(digit, digit + 1),
      text: `${4 + (turn % 2)}`,
      isWhole: true,
    })),
    ...(canSchedule ? withoutField : []),
    { range: Range.create(line, 0, line + 1, 0), text: "", isWhole: true },
  ];
}

async function measure(name: string, text: string, pause: number): Promise<void> {
  const client = new Client();
  await client.initialize();
  const timed = async <Result>(work: () => Promise<Result>) => {
    const start = performance.now();
    const result = await work();
    return { result, elapsed: Math.round(performance.now() - start) };
  };
  const opening = await timed(() => client.open(`file:///${name}`, text));
  const { document, diagnostics } = opening.result;
  const instruction = /^.*\b(?:FADD|FFMA|IADD3|IMAD)\b/gm;
  instruction.lastIndex = text.length >> 1;
  const at = instruction.exec(text)?.index ?? assert.fail(`${name} has no arithmetic in its second half`);
  const errorsIn = (list: typeof diagnostics): number => list.filter(({ severity }) => severity === 1).length;
  assert.equal(errorsIn(diagnostics), 0, `${name} has an error: ${diagnostics[0]?.message}`);
  const edits = editsAt(document.positionAt(at).line, name.endsWith(".wsass"));
  const times: { elapsed: number; isWhole: boolean }[] = [];
  for (const [key, { isWhole, ...change }] of edits.entries()) {
    if (key === edits.length - BEFORE_END) await setTimeout(1000 * pause);
    if (key === TYPED.length + 1) {
      await client.connection.sendNotification("textDocument/didSave", {
        textDocument: { uri: document.uri },
      });
      await setTimeout(AFTER_SAVING);
    }
    const edited = { uri: document.uri, version: key + 2 };
    const time = await timed(() => client.notify("didChange", edited, { contentChanges: [change] }));
    assert.equal(errorsIn(time.result) === 0, isWhole, `the diagnostics did not follow keystroke ${key}`);
    times.push({ ...time, isWhole });
  }
  await client.close();
  const figures = [true, false].map((wanted) => {
    const sorted = times
      .flatMap(({ isWhole, elapsed }) => (isWhole === wanted ? elapsed : []))
      .sort((a, b) => a - b);
    return `${wanted ? "whole" : "broken"} line: median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms`;
  });
  console.log(`${name}: opening ${opening.elapsed} ms; ${figures.join("; ")}`);
}

await runTool(async () => {
  const { values, positionals } = parseArgs({
    options: {
      help: { type: "boolean" },
      kernels: { type: "string" },
      only: { type: "string", default: "" },
      pause: { type: "string", default: "20" },
    },
    allowPositionals: true,
  });
  if (values.help) return console.log(HELP);
  const pause = Number(values.pause);
  for (const file of positionals) await measure(file, readFileSync(userPath(file), "utf8"), pause);
  if (positionals.length > 0) return;
  for (const count of values.kernels ? [Number(values.kernels)] : [1, 100]) {
    const names = Array.from({ length: count }, (_, number) => `k${number}`);
    for (const [name, textOf] of Object.entries(SOURCES))
      if (new RegExp(values.only).test(name)) await measure(`${count}-${name}`, textOf(names), pause);
  }
});
