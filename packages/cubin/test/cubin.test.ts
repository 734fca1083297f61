import { describe, expect, test } from "vitest";
import { imageOf, viewOf, writeElf } from "../dist/format.js";
import { isCubin, listKernels, readCubin } from "../dist/index.js";
import { failure, fixture, fixtures } from "./helpers.ts";

const kernelsOf = (name) => listKernels(readCubin(fixture(name)));

test.each(fixtures)("%s names its target and is written back unchanged", (name) => {
  const cubin = readCubin(fixture(name));
  expect(isCubin(cubin.bytes)).toBe(true);
  expect(cubin.target).toBe(name.split(".")[1]);
  expect(cubin.virtualSm).toBe(Number.parseInt(cubin.target.slice(3), 10));
  expect(cubin.relocatable).toBe(name.endsWith(".rdc"));
  expect(Buffer.compare(writeElf(imageOf(cubin)), cubin.bytes)).toBe(0);
});

// The figures are those of `cuobjdump -res-usage`.
test.each([
  ["reduce.sm_52", { registers: 7, barriers: 1, sharedBytes: 1024, localBytes: 0, parameterBase: 0x140 }],
  ["reduce.sm_86", { registers: 9, barriers: 1, sharedBytes: 1024, parameterBase: 0x160 }],
  ["reduce.sm_120.cuda13", { registers: 10, barriers: 1, sharedBytes: 2048, parameterBase: 0x380 }],
])("the resources of %s", (name, resources) => {
  const [kernel] = kernelsOf(name);
  expect(kernel).toMatchObject({ name: "reduce", entry: true, ...resources });
  expect(kernel.parameters.map(({ offset, size }) => [offset, size])).toEqual([
    [0, 4],
    [8, 8],
    [16, 8],
  ]);
});

test("external functions are not kernels, and device functions are told apart", () => {
  expect(kernelsOf("printf_assert.sm_75.cuda13.rdc").map(({ name }) => name)).toEqual(["printf_assert"]);
  const entries = kernelsOf("function_pointers.sm_86.rdc").map(({ entry }) => entry);
  expect(entries).toEqual([false, false, false, true]);
});

test("a cubin cut short anywhere is refused with a place", () => {
  const whole = fixture("saxpy.sm_86");
  for (let length = 4; length < whole.length; length += 37) {
    expect(failure(() => readCubin(whole.subarray(0, length)))).toMatchObject({
      code: "damaged-file",
      at: { section: expect.any(String) },
    });
  }
});

test("damage is named by section and offset", () => {
  const { bytes, sections, sectionTableOffset } = readCubin(fixture("saxpy.sm_86"));
  const named = (name) => sections.find((section) => section.name === name);
  viewOf(named(".nv.info.saxpy").data).setUint16(2, 0x400, true);
  expect(failure(() => listKernels(readCubin(bytes))).at).toEqual({ section: ".nv.info.saxpy", offset: 4 });

  const text = named(".text.saxpy");
  viewOf(bytes).setUint32(sectionTableOffset + text.index * 64 + 32, 0x10000, true);
  expect(failure(() => readCubin(bytes)).at).toEqual({
    section: ".text.saxpy",
    offset: bytes.length - text.offset,
  });
});

test("more sections than the header can count", () => {
  const image = imageOf(readCubin(fixture("saxpy.sm_86")));
  const empty = { ...image.sections[1], type: 1, data: new Uint8Array(0) };
  const sections = [...image.sections, ...Array(66_000).fill(empty)];
  const cubin = readCubin(writeElf({ ...image, sections, layout: undefined }));
  expect(cubin.sections.length).toBe(sections.length);
});

describe("a short file cannot ask for much", () => {
  const image = imageOf(readCubin(fixture("saxpy.sm_86")));
  const refusal = (bytes) => failure(() => readCubin(bytes)).message;

  test("by its count of sections", () => {
    const { bytes, sectionTableOffset } = readCubin(fixture("saxpy.sm_86"));
    viewOf(bytes).setUint16(0x3c, 0, true);
    viewOf(bytes).setUint32(sectionTableOffset + 0x20, 2 ** 30, true);
    expect(refusal(bytes)).toBe("there are 1073741824 sections; the limit is 1048576");
  });

  test("by sections over the same bytes", () => {
    const large = { ...image.sections[1], type: 1, data: new Uint8Array(100_000) };
    const sections = [...image.sections, ...Array(100).fill(large)];
    const first = image.sections.length;
    const aliases = Array.from({ length: 99 }, (_, at) => ({ part: first + 1 + at, alias: first }));
    const layout = [...image.layout, { part: first }, ...aliases];
    expect(refusal(writeElf({ ...image, sections, layout }))).toContain("overlap");
  });

  test("by names over the same bytes", () => {
    const names = { ...image.sections[1], data: new Uint8Array(2 ** 20 + 1).fill(65, 0, -1) };
    const sections = [image.sections[0], names, ...Array(1000).fill(image.sections[0])];
    expect(refusal(writeElf({ ...image, sections, segments: [], layout: undefined }))).toContain(
      "bytes of names",
    );
  });
});
