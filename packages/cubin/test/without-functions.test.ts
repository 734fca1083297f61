import { expect, test } from "vitest";
import { withoutFunctions } from "../dist/format.js";
import { listKernels, readCubin } from "../dist/index.js";
import { example } from "./helpers.ts";

/** A kernel with its sections by name, since their numbers and offsets change. */
const described = ({ section, declared, ...kernel }) => ({
  ...kernel,
  ...declared,
  section: section.name,
  largestBank: declared.largestBank?.name,
});

test.each([
  "async/barriers.sm_80",
  "async/barriers.sm_120",
  "async/tma.sm_100a",
  "cubins/calls.sm_61.debug",
  "cubins/function_pointers.sm_120.cuda13.rdc",
  "edits/references.sm_86.linked",
])("each function of %s is the same without the others", (name) => {
  const cubin = readCubin(example(`${name}.cubin`));
  const all = listKernels(cubin);
  expect(all.length).toBeGreaterThan(1);
  for (const kept of all) {
    const cut = withoutFunctions(
      cubin,
      all.filter((other) => other !== kept),
    );
    expect(listKernels(cut).map(described)).toEqual([described(kept)]);
    expect([cut.target, cut.virtualSm]).toEqual([cubin.target, cubin.virtualSm]);
    expect(cut.symbols.map(({ name }) => name)).toEqual(cubin.symbols.map(({ name }) => name));
    expect(cut.sections.filter(({ name }) => /debug_|merc/.test(name))).toEqual([]);
  }
});

test("a cubin whose damaged header asks for a vast alignment is left whole", () => {
  const bytes = Uint8Array.from(example("async/barriers.sm_80.cubin"));
  const intact = readCubin(bytes);
  const [kept, ...others] = listKernels(intact);
  const alignAt = intact.sectionTableOffset + 64 * kept.section.index + 48;
  new DataView(bytes.buffer).setBigUint64(alignAt, 2n ** 48n, true);
  const damaged = readCubin(bytes);
  expect(withoutFunctions(damaged, others)).toBe(damaged);
});
