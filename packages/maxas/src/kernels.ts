import { InputError } from "@warpsmith/core";
import { type Cubin, type Kernel, listKernels } from "@warpsmith/cubin";
import { type Attribute, companionSections, readAttributes, SectionType } from "@warpsmith/cubin/format";

export const byName = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : +(a.name > b.name);

export function sortedKernels(cubin: Cubin): Kernel[] {
  return listKernels(cubin).sort(byName);
}

/** The kernel of that name, or without a name, the alphabetically first. */
export function findKernel(cubin: Cubin, name: string | undefined): Kernel {
  const kernels = sortedKernels(cubin);
  const found = name === undefined ? kernels[0] : kernels.find((kernel) => kernel.name === name);
  if (found) return found;
  const message = name === undefined ? "the cubin has no kernels" : `the cubin has no kernel named ${name}`;
  throw new InputError({ code: "no-kernel", message, hint: "`warpsmith maxas --list` shows its kernels" });
}

export function attributesOf(cubin: Cubin, { section }: Kernel): { records: Attribute[]; bytes: number } {
  const sections =
    companionSections(cubin)
      .get(section.index)
      ?.filter(({ type }) => type === SectionType.info) ?? [];
  return {
    records: sections.flatMap(readAttributes),
    bytes: sections.reduce((sum, { size }) => sum + size, 0),
  };
}
