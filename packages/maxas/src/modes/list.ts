import type { Cubin } from "@warpsmith/cubin";
import { SymbolBinding, SymbolType } from "@warpsmith/cubin/format";
import { byName, sortedKernels } from "../kernels.ts";

const LINKAGES = ["LOCAL", "GLOBAL", "WEAK"];
const WIDE_ADDRESSES = 0x400;
/** From this ABI version on, addresses are always 64 bits and the flag is gone. */
const NEW_ABI = 8;

/** The lines of `--list`. */
export function listCubin(cubin: Cubin, file: string): string[] {
  const { header, symbols, target } = cubin;
  const addressBits = header.abiVersion >= NEW_ABI || header.flags & WIDE_ADDRESSES ? 64 : 32;
  const kernels = sortedKernels(cubin).map(
    ({ name, symbol, parameters, code, registers, sharedBytes, barriers }) =>
      `Kernel: ${name} (Linkage: ${LINKAGES[symbols[symbol]?.binding] ?? "LOCAL"}, Params: ${parameters.length}, ` +
      `Size: ${code.length}, Registers: ${registers}, SharedMem: ${sharedBytes}, Barriers: ${barriers})`,
  );
  const globals = symbols.filter(
    ({ type, binding }) => type !== SymbolType.function && binding === SymbolBinding.global,
  );
  return [
    `${file}: arch:${target} machine:64bit address_size:${addressBits}bit`,
    ...kernels,
    ...globals.sort(byName).map(({ name }) => `Symbol: ${name}`),
  ];
}
