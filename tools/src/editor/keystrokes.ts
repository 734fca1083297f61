import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Range } from "vscode-languageserver-protocol/node";
import { runTool, userPath } from "../corpus.ts";
import { Client } from "./client.ts";
import { SOURCES } from "./sources.ts";

const HELP = `Usage: npm run keystrokes -- [--kernels COUNT] [--only PATTERN] [FILE ...]

Times \`warpsmith lsp\` from a keystroke to its diagnostics. In the middle of the file it opens a line, types an
instruction into it, changes that ten times, takes its control field away and edits it again, and deletes the line. With
no file it takes kernels of 5,000 instructions in each kind of source whose name matches: one, and then a hundred
(with macros, fifty).`;

const TYPED = "[B------:R-:W-:-:S05] NOP ;";
const CHANGES = 10;
/** Without its control field, the line has its kernel scheduled. */
const OPEN_CHANGES = 4;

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

/** In ms, of the server's main thread. Unlike the elapsed time, it does not grow with the machine's other work. Linux only. */
function processorTime({ server }: Client): number {
  return Number(readFileSync(`/proc/${server.pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

async function measure(name: string, text: string): Promise<void> {
  const client = new Client();
  await client.initialize();
  const timed = async <Result>(work: () => Promise<Result>) => {
    const [elapsed, processor] = [performance.now(), processorTime(client)];
    const result = await work();
    return { result, elapsed: performance.now() - elapsed, processor: processorTime(client) - processor };
  };
  const opening = await timed(() => client.open(`file:///${name}`, text));
  const { document, diagnostics } = opening.result;
  const instruction = /^.*\b(?:FADD|FFMA|IADD3|IMAD)\b/gm;
  instruction.lastIndex = text.length >> 1;
  const at = instruction.exec(text)?.index ?? assert.fail(`${name} has no arithmetic in its second half`);
  const errorsIn = (list: typeof diagnostics): number => list.filter(({ severity }) => severity === 1).length;
  assert.equal(errorsIn(diagnostics), 0, `${name} has an error: ${diagnostics[0]?.message}`);
  const edits = editsAt(document.positionAt(at).line, name.endsWith(".wsass"));
  const times: { elapsed: number; processor: number; isWhole: boolean }[] = [];
  for (const [key, { isWhole, ...change }] of edits.entries()) {
    const edited = { uri: document.uri, version: key + 2 };
    const time = await timed(() => client.notify("didChange", edited, { contentChanges: [change] }));
    assert.equal(errorsIn(time.result) === 0, isWhole, `the diagnostics did not follow keystroke ${key}`);
    times.push({ ...time, isWhole });
  }
  await client.close();
  for (const kind of ["elapsed", "processor"] as const) {
    const figures = [true, false].map((wanted) => {
      const sorted = times
        .flatMap((time) => (time.isWhole === wanted ? Math.round(time[kind]) : []))
        .sort((a, b) => a - b);
      return `${wanted ? "whole" : "broken"} line: median ${sorted[sorted.length >> 1]} ms, slowest ${sorted.at(-1)} ms`;
    });
    console.log(`${name}, ${kind} time: opening ${Math.round(opening[kind])} ms; ${figures.join("; ")}`);
  }
}

await runTool(async () => {
  const { values, positionals } = parseArgs({
    options: {
      help: { type: "boolean" },
      kernels: { type: "string" },
      only: { type: "string", default: "" },
    },
    allowPositionals: true,
  });
  if (values.help) return console.log(HELP);
  for (const file of positionals) await measure(file, readFileSync(userPath(file), "utf8"));
  if (positionals.length > 0) return;
  for (const count of values.kernels ? [Number(values.kernels)] : [1, 100]) {
    const names = Array.from({ length: count }, (_, number) => `k${number}`);
    for (const [name, textOf] of Object.entries(SOURCES))
      if (new RegExp(values.only).test(name)) await measure(`${count}-${name}`, textOf(names));
  }
});
