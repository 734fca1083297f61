import { expect, test } from "vitest";
import { CpuDevice, compareLaunches } from "../dist/index.js";
import { asArgument, buildsOf, chipOf, f32, fixture, i32, launch } from "./helpers.ts";

const filled = (Kind, length, valueAt) => Kind.from({ length }, (_, index) => valueAt(index));
const scrambled = (index) => Math.imul(index + 1, 0x9e3779b1) >>> 0;

// A debug build does not fuse.
test.each(buildsOf("saxpy").filter((name) => !name.includes("debug")))(
  "%s rounds once, and leaves what lies past n",
  async (name) => {
    const near = 1 + 2 ** -12;
    const [x, y] = [filled(Float32Array, 100, () => near), filled(Float32Array, 100, (at) => -at)];
    const expected = y.map((old, at) => (at < 77 ? near * near + old : old));
    await launch(fixture(name), 3, 40, [i32(77), f32(near), x, y]);
    expect(y).toEqual(expected);
    expect(y[1]).toBe(2 ** -11 + 2 ** -24);
  },
);

test.each(buildsOf("calls"))("%s recurses to a different depth in each lane", async (name) => {
  const mix = (a, b) => Math.imul(a ^ (b >>> 3), 2654435761) + b;
  const data = filled(Uint32Array, 50, scrambled);
  const expected = data.map((v) => mix(v, 1) + mix([0, 1, 1, 2, 3, 5, 8, 13][v & 7], v));
  await launch(fixture(name), 1, 50, [data]);
  expect(data).toEqual(expected);
});

test.each(buildsOf("jump_table"))("%s diverges through its table", async (name) => {
  const cases = {
    0: (v) => v + 17,
    1: (v) => Math.imul(v, v),
    5: (v) => Math.clz32(v) * 3,
    6: (v) => Math.floor(v / 7) + 1,
    8: (v) => Number((BigInt(v) * 0x9e3779b9n) >> 32n),
    10: (v) => new Uint32Array(Float32Array.of(v).buffer)[0],
    12: (v) => (v << 5) | (v >>> 27),
    15: (v) => (v & 255) * 0x01010101,
    99: (v) => v,
  };
  const ops = filled(Int32Array, 3 * 64, (at) => Object.keys(cases)[scrambled(at) % 9]);
  const data = filled(Uint32Array, 64, scrambled);
  const expected = data.map((v, thread) =>
    [0, 64, 128].reduce((x, row) => cases[ops[row + thread]](x) >>> 0, v),
  );
  await launch(fixture(name), 1, 64, [i32(3), ops, data]);
  expect(data).toEqual(expected);
});

test.each(buildsOf("reduce"))("%s sums through shared memory and barriers", async (name) => {
  const sums = new Float32Array(2);
  await launch(fixture(name), 2, 256, [i32(300), filled(Float32Array, 300, (at) => at), sums]);
  expect([...sums]).toEqual([(255 * 256) / 2, (299 * 300 - 255 * 256) / 2]);
});

test.each(buildsOf("atomics_warp"))("%s shuffles, votes and updates", async (name) => {
  const [out, total] = [new Int32Array(2), new Float32Array(1)];
  // Lanes 5 and 9 are positive, and both add lane 5's value.
  const input = filled(Int32Array, 32, (lane) => ({ 5: 100, 9: 7 })[lane] ?? -1);
  await launch(fixture(name), 1, 32, [input, out, total]);
  expect([...out, ...total]).toEqual([32, 277, 32 * 277]);
});

test.each(buildsOf("double_math"))("%s divides and takes roots exactly", async (name) => {
  const values = [0, 1, 3, 0.1, 2 - 2 ** -52, 1e-310, 1e308, -7, Number.POSITIVE_INFINITY, 123456.789];
  const [a, b] = [
    filled(Float64Array, 100, (at) => values[at % 10]),
    filled(Float64Array, 100, (at) => values[Math.floor(at / 10)]),
  ];
  const out = new Float64Array(100);
  await launch(fixture(name), 1, 100, [a, b, out]);
  expect([...out]).toEqual([...a].map((x, at) => x / b[at] + Math.sqrt(x)));
});

test.each(buildsOf("function_pointers"))("%s calls three functions at once", async (name) => {
  const operations = [(a, b) => a + b, (a, b) => a * b, Math.max];
  const [choice, data] = [filled(Int32Array, 40, (at) => at), filled(Int32Array, 40, (at) => 9 - at)];
  const expected = data.map((v, t) => operations[t & 4 ? 0 : 2](operations[t % 3](v, t), 5));
  await launch(fixture(name), 1, 40, [choice, data]);
  expect(data).toEqual(expected);
});

test.each(buildsOf("printf_assert"))("%s prints, and stops at a failed assertion", async (name) => {
  let text = "";
  const print = (bytes) => {
    text += Buffer.from(bytes);
  };
  await launch(fixture(name), 1, 3, [Int32Array.of(11, 2, 33)], { print });
  expect(text).toBe("thread 0 holds 11\nthread 2 holds 33\n");
  await expect(launch(fixture(name), 1, 3, [Int32Array.of(2, 2, -1)])).rejects.toThrow(
    /`v >= 0` of printf_assert.cu:7 fails.*thread \(2,0,0\)/,
  );
});

test.each(buildsOf("variables"))("%s has its variables, which can be set and read", async (name) => {
  const [data, launches] = [Float32Array.of(8, 8), Uint32Array.of(99)];
  const variables = [
    { name: "bias", bytes: f32(100).bytes, set: true },
    { name: "launches", bytes: new Uint8Array(launches.buffer), set: false },
  ];
  await launch(fixture(name), 1, 2, [data], { variables });
  expect([...data, ...launches]).toEqual([1 + 1 + 2 + 100, 3 + 2 + 2 + 100, 1]);
});

test.each(buildsOf("spills"))("%s keeps each thread's stack apart", async (name) => {
  const data = filled(Float32Array, 72 * 1024, (at) => at % 61);
  const expected = data.slice();
  for (let thread = 0; thread < 64; thread++)
    for (let i = 0; i < 72; i++)
      expected[i * 1024 + thread] =
        expected[i * 1024 + thread] * expected[((i + 7) % 72) * 1024 + thread] + 1;
  await launch(fixture(name), 1, 64, [i32(1), data]);
  expect(Buffer.from(data.buffer).equals(Buffer.from(expected.buffer))).toBe(true);
});

test("counts and a trace tell what ran", async () => {
  const events = [];
  const trace = {
    threads: [{ block: [1, 0, 0], thread: [2, 0, 0] }],
    onEvent: (event) => events.push(event),
  };
  const [x, y] = [new Float32Array(40).fill(3), new Float32Array(40).fill(1)];
  const { counts } = await launch(fixture("saxpy.sm_86.cubin"), 2, 32, [i32(40), f32(2), x, y], { trace });
  const ran = (opcode) => counts().find((count) => count.opcode === opcode);
  expect([ran("ISETP"), ran("FFMA")]).toMatchObject([
    { warps: 2, threads: 64 },
    { warps: 2, threads: 40 },
  ]);
  expect(events.map(({ offset }) => offset)).toEqual(counts().map(({ offset }) => offset));
  expect(events.find(({ instruction }) => instruction === "@P0 EXIT").executed).toBe(false);
  expect(Object.values(events.find(({ instruction }) => instruction.startsWith("FFMA")).written)).toEqual([
    0x40e00000,
  ]);
});

test("a comparison finds the first difference, and leaves the input alone", async () => {
  const contender = async (name) => {
    const { codec, semantics } = await chipOf(fixture(name).target);
    return { cubin: fixture(name), kernel: "saxpy", device: new CpuDevice(codec, semantics) };
  };
  const [old, updated] = [await contender("saxpy.sm_52.cubin"), await contender("saxpy.sm_86.cubin")];
  const y = Float32Array.of(1, 1, 1);
  const input = {
    grid: [1, 1, 1],
    block: [3, 1, 1],
    arguments: [i32(3), f32(2), y.slice(), y].map(asArgument),
  };
  expect(await compareLaunches(old, updated, input)).toEqual([]);
  const shorter = { launch: (given) => updated.device.launch({ ...given, block: [2, 1, 1] }) };
  expect(await compareLaunches(old, { ...updated, device: shorter }, input)).toMatchObject([
    { name: "argument 4", offset: 10, differingBytes: 2 },
  ]);
  expect([...y]).toEqual([1, 1, 1]);
});
