import { Session } from "node:inspector/promises";
import { describeGraph, findLoopNest, programsOf, toDot, toSvg } from "@warpsmith/analysis";
import { checkCubin } from "@warpsmith/analysis/check";
import { findAll, parsePattern } from "@warpsmith/analysis/match";
import { assembleAuthored, loadMachine } from "@warpsmith/asm/authoring";
import { Codec, loadTarget } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { expect, onTestFinished, test } from "vitest";
import { Search } from "../../packages/schedule/dist/in-flight.js";
import { kernelOfShape } from "../dist/growth/shapes.js";
import { pluginOf } from "../dist/plugins.js";

const plugin = pluginOf("sm_86");
const codec = new Codec(await loadTarget(plugin, "sm_86"));
const machine = await loadMachine(plugin, codec);
const cubinOf = (text) => readCubin(assembleAuthored(text, machine, { report: () => {} }).bytes);
const programOf = (text) => [...programsOf(codec, cubinOf(text))][0].program;

/** How many function calls the work makes. Unlike its time, that is the same on every machine. */
async function callsIn(work) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true });
  work();
  const { result } = await session.post("Profiler.takePreciseCoverage");
  session.disconnect();
  return result.flatMap(({ functions }) => functions).reduce((sum, { ranges }) => sum + ranges[0].count, 0);
}

const matching = (pattern) => (program) => findAll(program, parsePattern(pattern));

test.each([
  "IADD3 $a, *, $i, *; ...; IADD3 $a, *, $i, *",
  "IADD3 *, *, $i, *; ...; FFMA",
  "IADD3 *, *, $i, *; ...; IADD3; ...; IADD3 *, *, $i, *",
])("`%s` tests each instruction a few dozen times at most", (text) => {
  const program = programOf(kernelOfShape("line", 5000));
  const pattern = parsePattern(text);
  let tests = 0;
  for (const part of pattern.parts.filter(({ kind }) => kind === "instruction")) {
    const original = part.test.test.bind(part.test);
    part.test.test = (...given) => ++tests && original(...given);
  }
  findAll(program, pattern);
  expect(tests / program.count).toSatisfy((each) => each >= 1 && each < 50);
});

test("a search that skips finds what a plain scan does", () => {
  const program = programOf(kernelOfShape("line", 3000));
  const operands = program.facts.map((_, index) => /^IADD3 (\w+), (\w+)/.exec(program.text(index))?.[0]);
  const expected = [];
  const used = new Set();
  operands.forEach((text, first) => {
    const second = text && !used.has(first) ? operands.indexOf(text, first + 1) : -1;
    if (second >= 0) expected.push([first, second]) && used.add(second);
  });
  const found = matching("IADD3 $a, $b, ...; ...; IADD3 $a, $b, ...")(program);
  expect(expected.length).toBeGreaterThan(500);
  expect(found.map(({ instructions }) => instructions.map(({ index }) => index))).toEqual(expected);
});

test("in a maze, each loop is strongly connected, and irreducible if an edge enters its side", () => {
  const { graph } = programOf(kernelOfShape("anywhere", 400));
  const { loops, depths } = findLoopNest(graph);
  expect(Math.max(...depths)).toBeGreaterThan(10);
  for (const { header, blocks, irreducible } of loops) {
    for (const [side, end] of [
      ["successors", "to"],
      ["predecessors", "from"],
    ]) {
      const reached = new Set([header]);
      for (const id of reached)
        for (const edge of graph.blocks[id][side]) if (blocks.includes(edge[end])) reached.add(edge[end]);
      expect(reached).toEqual(new Set(blocks));
    }
    const enters = ({ from, to }) => to !== header && blocks.includes(to) && !blocks.includes(from);
    expect(graph.edges.some(enters)).toBe(irreducible);
  }
  expect([...depths]).toEqual(
    graph.blocks.map(({ id }) => loops.filter(({ blocks }) => blocks.includes(id)).length),
  );
});

test.each(["open-anywhere", "open-unawaited-stores"])(
  "scheduling %s keeps to its budget, and leaves no hazard",
  async (shape) => {
    // A search for waits visits instructions one by one, or passes over a run of them.
    const { next, skipTo } = Search.prototype;
    onTestFinished(() => void Object.assign(Search.prototype, { next, skipTo }));
    let visits = 0;
    Search.prototype.next = function () {
      visits++;
      return next.call(this);
    };
    Search.prototype.skipTo = function (node, count) {
      visits += count;
      skipTo.call(this, node, count);
    };
    const { bytes } = assembleAuthored(kernelOfShape(shape, 6000), machine, { report: () => {} });
    // The searches of 6,000 instructions have a reserve of 484,000 visits, which these shapes must use up.
    expect(visits).toSatisfy((count) => count > 484_000 && count < 2e6);
    const findings = checkCubin(readCubin(bytes), codec, machine.verifier, { notesPerRule: 0 });
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  },
);

test("a schedule block after a written control code follows each open access for a bounded stretch", async () => {
  // That search asks at each instruction that raises a scoreboard whether it finishes in order with the access.
  const counting = await loadMachine(plugin, codec);
  let questions = 0;
  counting.follows = (...given) => ++questions > 0 && machine.follows(...given);
  const lines =
    "S2R R2, SR_TID.X ;\n[B------:R-:W5:Y:S02] LDS R3, [RZ] ;\n[B-----5:R-:W-:Y:S02] MOV R4, R3 ;";
  const loads = 1000;
  const body = `${lines}\n`.repeat(loads);
  const text = `.wsass 1\n.target sm_86\n.kernel k\n.shared 4\n.schedule\nNOP ;\n.endschedule\n${body}EXIT ;\n`;
  assembleAuthored(text, counting, { report: ({ message }) => expect.fail(message) });
  expect(questions / loads).toSatisfy((each) => each > 50 && each < 200);
});

test.each(["nested-loops", "anywhere"])(
  "drawing %s takes about four times the calls at four times the size",
  async (shape) => {
    const calls = [];
    for (const size of [1000, 4000]) {
      const program = programOf(kernelOfShape(shape, size));
      calls.push(
        await callsIn(() => {
          const graphs = [describeGraph("k", program)];
          return toSvg(graphs) + toDot(graphs);
        }),
      );
    }
    expect(calls[1] / calls[0]).toBeLessThan(5);
  },
);
