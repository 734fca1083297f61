export { align } from "./align.ts";
export {
  type Aspect,
  type CodeDiff,
  type CodeSide,
  diffCode,
  IGNORABLE,
  type Ignorable,
  type Row,
} from "./compare.ts";
export {
  type DiffInput,
  type DiffSide,
  diffKernels,
  diffVariables,
  type KernelAspect,
  type KernelDiff,
} from "./kernels.ts";
export { formatKernelDiff, hunksOf } from "./text.ts";
