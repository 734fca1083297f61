import ampere from "@warpsmith/arch-ampere-ada-hopper";

// A made-up instruction set with the habits of the real ones, written without the codec's help.

const real = ampere.architectures.find(({ name }) => name === "sm_90");
export const toyChip = {
  ...real,
  name: "sm_toy",
  opcodeBits: "0-3",
  learning: { ...real.learning, fatalOpcodes: [] },
};

const hex = (value) => (value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`);

export function toyText(word, address, { withShift = true } = {}) {
  const whole = [...word].reduceRight((all, part) => (all << 32n) | BigInt(part >>> 0), 0n);
  const bits = (low, width) => Number(BigInt.asUintN(width, whole >> BigInt(low)));
  const signed = (low, width) => Number(BigInt.asIntN(width, whole >> BigInt(low)));
  const register = (low) => (bits(low, 8) === 255 ? "RZ" : `R${bits(low, 8)}`);
  const guard =
    bits(12, 4) === 7 ? "" : `@${bits(15, 1) ? "!" : ""}P${bits(12, 3) === 7 ? "T" : bits(12, 3)} `;

  if (bits(0, 4) === 1) {
    // A predicate that is left out at its default, an alias, and a rounding mode with an illegal value.
    const carry = bits(81, 3) === 7 ? "" : `P${bits(81, 3)}, `;
    const alias = bits(24, 8) === 255 && !bits(72, 1) ? ".MOV" : "";
    const rounding = ["", ".RM", ".RP", ".INVALID3"][bits(78, 2)];
    if (bits(77, 1) && bits(78, 2) === 2) return null;
    const source = `${bits(72, 1) ? "-" : ""}${register(24)}`;
    return `${guard}ADD${alias}${rounding}${bits(77, 1) ? ".SAT" : ""} ${register(16)}, ${carry}${source}, ${hex(signed(32, 32))}`;
  }
  if (bits(0, 4) === 2) {
    // A scaled offset, split in two, that is left out at zero.
    const offset = (bits(40, 10) + signed(90, 3) * 1024) * 4;
    return `${guard}LOAD${[".U8", "", ".64", ".128"][bits(73, 2)]} ${register(16)}, [${register(24)}${offset ? `+${hex(offset)}` : ""}]`;
  }
  if (bits(0, 4) === 3) return `${guard}JUMP ${hex(address + 16 + signed(34, 30) * 4)}`;
  if (bits(0, 4) === 4 && withShift)
    return `${guard}SHIFT${bits(76, 1) ? ".R" : ".L"} ${register(16)}, ${hex(bits(32, 5))}`;
  return null;
}

export function toyOracle(options) {
  const oracle = {
    version: "toy 1",
    asked: 0,
    ask: (words) =>
      words.map((word, index) => {
        oracle.asked++;
        const text = toyText(word, index * 16, options);
        return text === null ? null : { text, address: index * 16 };
      }),
  };
  return oracle;
}
