const TOKEN = /\s*(0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?|\$\{\w+\}|\$\w+|int\b|\*\*|<<|<=|==|!=|&&|\|\||\S)/giy;
const DEEPEST = 200;

type Operation = (a: number, b: number) => number;

const whole = (value: number): bigint => (Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n);
const bitwise =
  (operation: (a: bigint, b: bigint) => bigint): Operation =>
  (a, b) =>
    Number(BigInt.asIntN(64, operation(whole(a), whole(b))));
const modulo: Operation = (a, b) => Math.trunc(a) - Math.trunc(b) * Math.floor(Math.trunc(a) / Math.trunc(b));

/** Perl's operators, loosest first. None with `>` can stand in `Nx<…>`. */
const LEVELS: readonly Readonly<Record<string, Operation>>[] = [
  { "||": (a, b) => a || b },
  { "&&": (a, b) => a && b },
  { "|": bitwise((a, b) => a | b), "^": bitwise((a, b) => a ^ b) },
  { "&": bitwise((a, b) => a & b) },
  { "==": (a, b) => +(a === b), "!=": (a, b) => +(a !== b) },
  { "<": (a, b) => +(a < b), "<=": (a, b) => +(a <= b) },
  { "<<": (a, b) => Math.trunc(a) * 2 ** Math.trunc(b) },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": modulo },
];

const PREFIXES: Readonly<Record<string, (value: number) => number>> = {
  "-": (value) => -value,
  "+": (value) => value,
  "!": (value) => +!value,
  "~": (value) => Number(~whole(value)),
  int: Math.trunc,
};

class NotArithmetic extends Error {}

/** Works out Perl's arithmetic without Perl. Undefined if the text is anything more, or names an unknown variable. */
export function evaluate(text: string, variables: ReadonlyMap<string, string>): number | undefined {
  const tokens = Array.from(text.matchAll(TOKEN), ([, token]) => token).reverse();
  const skip = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const need = (token: string): void => {
    if (!skip(token)) throw new NotArithmetic();
  };

  function operand(depth: number): number {
    const token = tokens.pop() ?? "";
    if (depth > DEEPEST) throw new NotArithmetic();
    if (Object.hasOwn(PREFIXES, token)) return PREFIXES[token](operand(depth + 1));
    let value: number;
    if (token === "(") {
      value = conditional(depth + 1);
      need(")");
    } else {
      const digits = (token.startsWith("$") ? variables.get(token.replace(/\W/g, "")) : token) ?? "";
      // Perl reads "0x10" in a string as 0, which nobody means.
      value = digits.trim() === "" ? Number.NaN : Number(digits);
      if (Number.isNaN(value)) throw new NotArithmetic();
    }
    return skip("**") ? value ** operand(depth + 1) : value;
  }

  function binary(level: number, depth: number): number {
    if (level === LEVELS.length) return operand(depth);
    let value = binary(level + 1, depth);
    while (Object.hasOwn(LEVELS[level], tokens.at(-1) ?? "")) {
      value = LEVELS[level][tokens.pop() as string](value, binary(level + 1, depth));
    }
    return value;
  }

  function conditional(depth: number): number {
    const condition = binary(0, depth);
    if (!skip("?")) return condition;
    const first = conditional(depth + 1);
    need(":");
    const second = conditional(depth + 1);
    return condition ? first : second;
  }

  try {
    const value = conditional(0);
    return tokens.length === 0 ? value : undefined;
  } catch (error) {
    if (error instanceof NotArithmetic) return undefined;
    throw error;
  }
}
