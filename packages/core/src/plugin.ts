import type { CodeConventions } from "./conventions.ts";
import type { FlowModel } from "./flow.ts";
import type { RegisterFile } from "./instruction.ts";
import type { PerformanceModel } from "./performance.ts";
import type { SchedulingModel } from "./scheduling.ts";
import type { Semantics } from "./semantics.ts";
import type { BitList, EncodingTable } from "./table.ts";
import type { Verifier } from "./verifier.ts";

/**
 * How instructions lie in a code section. In memory each one is a record of four 32-bit words, and
 * every bit position in a plugin counts within that record.
 */
export interface Framing {
  readonly instructionBytes: 8 | 16;
  /**
   * Set where one control word precedes several instructions. An instruction's slot of that word
   * follows the instruction's own bits in its record.
   */
  readonly bundle?: {
    readonly instructions: number;
    readonly slotBits: number;
    /** The line that completes a last bundle. */
    readonly padding: string;
  };
}

/**
 * The lowest bit of each control field. All lie in one 32-bit word of the record. Only the stall must be there: a
 * field that the chips lack is -1, and JavaScript may leave it out, as it may the members after `reuse`.
 * Chips without scoreboards are taken to wait by themselves for results of variable latency, as Kepler does.
 */
export interface ControlLayout {
  readonly stall: number;
  /** The yield bit is inverted: 0 means yield. */
  readonly yield: number;
  readonly writeScoreboard: number;
  readonly readScoreboard: number;
  /** Has a bit for each scoreboard. `registers.SB` says how many there are, six at most. */
  readonly waitMask: number;
  readonly reuse: number;
  readonly reuseBits: number;
  /** Stall counts that are illegal without the yield flag. */
  readonly stallsNeedingYield: readonly number[];
  /** Whether NVIDIA's text omits `.reuse` on an instruction that yields. */
  readonly yieldHidesReuse: boolean;
  /** Whether stall 0 without yield issues the next instruction in the same cycle. */
  readonly dualIssue: boolean;
}

export interface RegisterFileInfo {
  /** Registers that a program may use, numbered from 0. */
  readonly count: number;
  /** The encoding of RZ, PT and their like. */
  readonly constant?: { readonly name: string; readonly index: number };
}

/** An operand that NVIDIA's text leaves out although the hardware reads it. */
export interface HiddenOperand {
  /** Written `&name=value` in our text, and `name[value]` where NVIDIA does print it. */
  readonly name: string;
  /** Setting this bit makes nvdisasm print the operand. */
  readonly revealBit: number;
  /** The instruction that sets the register up, with `%` for the register. */
  readonly loadedBy: string;
  /** The register that is assumed, with a warning, for a raw word that no `loadedBy` instruction precedes. */
  readonly usual: string;
}

/** What `learn` must be told before it can probe. */
export interface LearningProfile {
  /** Whether short opcodes leave some of the opcode bits to operands and modifiers. */
  readonly variableLengthOpcodes: boolean;
  /** Opcode patterns that make nvdisasm fail without naming an address, and so are never probed. */
  readonly fatalOpcodes: readonly string[];
  /** The instruction that ends a kernel. */
  readonly exit: string;
  /** Matches the text of forms that make `nvdisasm -plr` fail. They take their roles from similar forms. */
  readonly unchartable: RegExp;
  /** Instructions that write a register of a file which `nvdisasm -plr` does not chart. Others read it. */
  readonly unchartedRoles: Readonly<Record<string, "w" | "rw">>;
  /** An earlier target of the plugin, whose table is tried first and extended. */
  readonly sibling?: string;
}

/** All that is true of a target's chips, apart from the learned encodings. */
export interface Architecture {
  /** Such as "sm_90a". */
  readonly name: string;
  readonly framing: Framing;
  readonly control: ControlLayout;
  /** The bits that dispatch to a table entry. At most 16. */
  readonly opcodeBits: BitList;
  readonly registers: Readonly<Partial<Record<RegisterFile, RegisterFileInfo>>>;
  readonly hiddenOperands: readonly HiddenOperand[];
  /**
   * Bits that the text shows, but that an earlier table took for hidden ones, by mnemonic with modifiers. A stored file
   * that gives one with `&bits` still assembles to its old word, with a warning.
   */
  readonly onceHiddenBits?: readonly { readonly name: RegExp; readonly bit: number }[];
  readonly conventions: CodeConventions;
  readonly flow: FlowModel;
  readonly learning: LearningProfile;
}

/** An architecture and its table, with `extends` resolved. */
export interface Target extends Architecture {
  readonly table: EncodingTable;
}

/** The default export of a plugin package. Importing it loads no table. */
export interface ArchPlugin {
  readonly apiVersion: 1;
  readonly architectures: readonly Architecture[];
  /** The table as it is stored. */
  loadTable(target: string): Promise<EncodingTable>;
  /** Hazard rules and timing. Without them, code is neither checked nor scheduled. */
  loadVerifier?(target: string): Promise<Verifier>;
  /** What may move, and what must wait. Without it, every control field must be written. */
  loadScheduling?(target: string): Promise<SchedulingModel>;
  /** How fast the SM works. `gpu` is a product's name, for a target whose products differ. Without it, nothing is estimated. */
  loadPerformance?(target: string, gpu?: string): Promise<PerformanceModel>;
  /** What the instructions do. Without it, code does not run on the CPU. */
  loadSemantics?(target: string): Promise<Semantics>;
  /** One line on each mnemonic, for `explain`. */
  loadDescriptions?(): Promise<Readonly<Record<string, string>>>;
}
