import { expect, test } from "vitest";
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
  expect(writeElf(imageOf(cubin))).toEqual(cubin.bytes);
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
