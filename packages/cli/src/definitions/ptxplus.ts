import { archOption, type Define } from "./options.ts";

export function definePtxplusCommands(define: Define): void {
  define(
    "ptxplus",
    "convert Tesla SASS (sm_10 to sm_13) to GPGPU-Sim's PTXPlus",
    "ptxplus app.ptx app.sass app.elf app.ptxplus",
    "ptxplus app.dump app.ptxplus    # app.dump is from cuobjdump -ptx -elf -sass",
  )
    .usage("[options] <ptx> <sass> <elf> <out>  or  [options] <dump> <out>")
    .argument("<files...>", "the three parts of cuobjdump's output, or all of it; then the file to write")
    .option("-o, --output <file>", "another way to name the file to write (default: stdout)")
    .option("--compat", "write what GPGPU-Sim's converter writes, and warn where that is wrong")
    .addOption(archOption("take this code from a dump (default: the newest up to sm_13)"))
    .option("--source <name>", "take the code of this source file from a dump")
    .action(async (files, options) => (await import("../commands/ptxplus.ts")).ptxplus(files, options));
}
