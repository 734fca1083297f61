import type { Code } from "./code.ts";

/** How far before a call the compiler may load its return address. */
const LOOK_BACK = 512;

/** A number in an instruction that is a code address. */
export interface AddressSite {
  readonly index: number;
  readonly position: number;
  readonly address: number;
  readonly kind: /** Where a branch goes. */
    | "target"
    /** The section's start, which offsets in registers count from. */
    | "start"
    /** Just after a call. */
    | "return"
    /** The address of the instruction that read the program counter. */
    | "counter"
    /** Stored as its distance from the next instruction. */
    | "fromNext"
    /** Equal to a subroutine's address, in code that calls through pointers. */
    | "pointer";
}

export interface KnownAddresses {
  readonly subroutines: ReadonlySet<number>;
  /** Addresses that relocations load, so that no instruction holds them. */
  readonly relocated: ReadonlySet<number>;
  /** Whether an attribute says that some branch is a call through a pointer. */
  readonly listsIndirectCall: boolean;
}

export interface CodeAddresses {
  readonly sites: readonly AddressSite[];
  /** Calls whose return address is loaded nowhere, or in several places that cannot be told apart. */
  readonly unsettled: readonly { readonly index: number; readonly ambiguous: boolean }[];
  readonly callsThroughPointers: boolean;
}

interface Load {
  readonly index: number;
  readonly position: number;
  readonly register: string;
}

/** The instructions since the previous call that load `value`, nearest first. */
function loadsBefore(code: Code, call: number, value: number): Load[] {
  const loads: Load[] = [];
  for (let index = call - 1; index >= Math.max(0, call - LOOK_BACK); index--) {
    const role = code.role(index);
    if (
      loads.length > 0 &&
      (role === "call" || role === "return" || code.codec.hasTarget(code.records, index))
    )
      break;
    const number = role === "moveImmediate" && code.numbers(index).find((site) => site.value === value);
    const operands = number ? code.operands(index) : [];
    if (!number || operands.some(({ kind }) => kind === "memory") || operands[0].kind !== "register")
      continue;
    loads.push({
      index,
      position: number.position,
      register: `${code.mnemonic(index)} ${operands[0].file}${operands[0].index}`,
    });
  }
  return loads;
}

/** The instruction that reads the program counter for an absolute call, if it has no target of its own. */
function counterBefore(code: Code, call: number): number | undefined {
  for (let index = call - 1; index >= Math.max(0, call - LOOK_BACK) && code.role(index) !== "call"; index--) {
    if (code.role(index) === "readCounter")
      return code.codec.hasTarget(code.records, index) ? undefined : index;
  }
  return undefined;
}

/** Finds the numbers in code that must follow an edit. No relocation marks any of them. */
export function findCodeAddresses(code: Code, known: KnownAddresses): CodeAddresses {
  const { frame, target } = code.codec;
  const sites: AddressSite[] = [];
  const wanted: {
    call: number;
    callee: number;
    address: number;
    kind: "return" | "counter";
    loads: Load[];
  }[] = [];
  let callsThroughPointers = known.listsIndirectCall;

  for (let index = 0; index < code.count; index++) {
    const role = code.role(index);
    const relative = code.codec.hasTarget(code.records, index);
    let callee = -1;
    for (const { position, value, relative: isTarget } of relative ? code.numbers(index) : []) {
      if (!isTarget) continue;
      const before = code.role((code.indexAt(value) ?? 0) - 1);
      let kind: AddressSite["kind"] = "target";
      if (value === 0 && role !== undefined) kind = "start";
      else if (role === "readCounter" && (before === "call" || before === "indirectBranch")) kind = "return";
      sites.push({ index, position, address: value, kind });
      callee = value;
    }
    if (
      role === "indirectBranch" &&
      !relative &&
      !code.operands(index).some(({ kind }) => kind === "memory")
    ) {
      const [number] = code.numbers(index);
      const next = code.addressOf(index) + frame.instructionBytes;
      if (number)
        sites.push({ index, position: number.position, address: next + number.value, kind: "fromNext" });
    }
    if (role !== "call" || target.conventions.hardwareCallStack) continue;

    const address = frame.entryAddressOf(index + 1);
    const indirect =
      relative &&
      code.operands(index).some((operand) => operand.kind === "register" && operand.file.endsWith("R"));
    callsThroughPointers ||= indirect;
    const counter = relative ? undefined : counterBefore(code, index);
    // The compiler also leaves loops with a call that never returns, to a place that is no function.
    const leavesLoop =
      relative &&
      !indirect &&
      callee !== 0 &&
      !known.subroutines.has(callee) &&
      callee === frame.entryAddressOf(index + 2);
    if (known.relocated.has(address) || leavesLoop || (!relative && counter === undefined)) continue;
    const loads = loadsBefore(code, index, address);
    if (loads.length === 0 && relative && !indirect && !known.subroutines.has(callee)) continue;
    wanted.push({ call: index, callee, address, kind: "return", loads });
    if (counter === undefined) continue;
    const own = code.addressOf(counter);
    wanted.push({
      call: index,
      callee: -2,
      address: own,
      kind: "counter",
      loads: loadsBefore(code, index, own),
    });
  }

  // An argument may equal the address by chance. The other calls then tell which register the callee returns through.
  const usual = new Set(
    wanted
      .filter(({ loads }) => loads.length === 1)
      .map(({ callee, loads }) => `${callee} ${loads[0].register}`),
  );
  const unsettled = [];
  for (const { call, callee, address, kind, loads } of wanted) {
    const likely =
      loads.length === 1 ? loads : loads.filter(({ register }) => usual.has(`${callee} ${register}`));
    if (new Set(likely.map(({ register }) => register)).size === 1)
      sites.push({ index: likely[0].index, position: likely[0].position, address, kind });
    else unsettled.push({ index: call, ambiguous: loads.length > 0 });
  }

  const taken = new Set(sites.map(({ index }) => index));
  for (let index = 0; callsThroughPointers && index < code.count; index++) {
    if (code.role(index) !== "moveImmediate" || taken.has(index)) continue;
    const number = code.numbers(index).find(({ value }) => value > 0 && known.subroutines.has(value));
    if (!number || code.operands(index).some(({ kind }) => kind === "memory")) continue;
    sites.push({ index, position: number.position, address: number.value, kind: "pointer" });
  }
  return { sites, unsettled, callsThroughPointers };
}
