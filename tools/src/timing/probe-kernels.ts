import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomStream } from "../conformance/run.ts";
import { smNumber } from "../conformance/words.ts";
import type { Toolkit } from "../corpus.ts";
import { type Operations, operationsOf } from "./probe-operations.ts";

const KINDS = ["r", "d", "h", "p"] as const;
type Kind = (typeof KINDS)[number];

const STEPS = 30;
const REDRAW = 100;
const STORES = { r: "b32", d: "b64", h: "b16" };

/**
 * A kernel of random operations, most of which use the result of the one before. The compiler has
 * nothing to fill the gaps with, and so shows how long each must be.
 */
class ProbeKernel {
  readonly #lines: string[] = [];
  readonly #made: Record<Kind, number> = { r: 2, d: 1, h: 1, p: 1 };
  readonly #unused = new Set<string>();
  readonly #random: () => number;
  #latest = "%r0";

  constructor(random: () => number) {
    this.#random = random;
  }

  #chance(percent: number): boolean {
    return this.#random() % 100 < percent;
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#random() % items.length];
  }

  #spell(operation: string): string {
    return operation.replace(/\(([^)]*)\)/g, (_, choices: string) => this.#pick(choices.split("|")));
  }

  #earlier(kind: Kind): string {
    const unused = [...this.#unused].find((name) => name[1] === kind);
    const recent = Math.max(0, this.#made[kind] - 1 - (this.#random() % 6));
    return unused ?? `%${kind}${recent}`;
  }

  /** Adds one operation. Unless it is part of a burst, one of its sources is the latest result. */
  #add(operation: string, burst?: number): void {
    const kindOf = (letter: string): Kind => (letter === "s" ? "r" : (letter as Kind));
    const sources = [...operation.matchAll(/\$([rdhps])/g)];
    const fitting = sources.filter(([, letter]) => kindOf(letter) === this.#latest[1]);
    const chained = burst === undefined ? this.#pick(fitting)?.index : undefined;
    const made: string[] = [];
    const filled = operation.replace(/\$([rdhps])/g, (_, letter: string, at: number) => {
      const kind = kindOf(letter);
      const old = `%${kind}${this.#random() % this.#made[kind]}`;
      const name = at === chained ? this.#latest : burst === undefined ? this.#earlier(kind) : old;
      this.#unused.delete(name);
      return name;
    });
    const guard =
      burst === undefined && !operation.includes("sync") && this.#chance(12) ? `@${this.#earlier("p")} ` : "";
    const text = filled.replace(/\$([RDHP])/g, (_, letter: string) => {
      const kind = kindOf(letter.toLowerCase());
      const name = `%${kind}${this.#made[kind]++}`;
      // A guarded result needs a value for when the guard is false.
      if (guard)
        this.#lines.push(
          `mov.${kind === "p" ? "pred" : STORES[kind]} ${name}, %${kind}${this.#made[kind] - 2};`,
        );
      made.push(name);
      return name;
    });
    this.#lines.push(`${guard}${burst ? text.replace(/\[(%\w+)\]/, `[$1+${burst * 64}]`) : text};`);
    for (const name of made) this.#unused.add(name);
    if (made.length > 0) this.#latest = this.#pick(made);
  }

  #step(operations: readonly string[]): void {
    const reader = new RegExp(this.#latest[1] === "r" ? "\\$[rs]" : `\\$${this.#latest[1]}`);
    const fitting = operations.filter((operation) => reader.test(operation) || !/\$[rdhps]/.test(operation));
    this.#add(this.#spell(this.#pick(fitting)));
  }

  #burst({ slow }: Operations): void {
    const mixed = [this.#spell(this.#pick(slow)), this.#spell(this.#pick(slow))];
    const length = 2 + (this.#random() % 8);
    for (let at = 0; at < length; at++) this.#add(mixed[this.#chance(70) ? 0 : 1], at);
  }

  /** `scalar` starts from values that all threads share, which the compiler keeps in uniform registers. */
  text(name: string, operations: Operations, scalar: boolean): string {
    const bursts = !scalar && this.#chance(30);
    const loops = this.#chance(30);
    for (let step = 0; step < STEPS; step++) {
      if (bursts && this.#chance(12)) this.#burst(operations);
      this.#step(scalar && this.#chance(85) ? operations.scalar : operations.all);
      if (this.#latest[1] === "p" && this.#chance(25))
        this.#lines.push(`@${this.#latest} bra ${this.#chance(50) ? "done" : "again"};`);
    }
    const sinks = [...this.#unused].map((value, at) =>
      value[1] === "p"
        ? `@${value} st.global.b32 [out+${at * 8}], %r0;`
        : `st.global.${STORES[value[1] as "r"]} [out+${at * 8}], ${value};`,
    );
    return `.visible .entry ${name}(.param .b64 p0, .param .b64 p1, .param .b32 p2, .param .b32 p3) {
${KINDS.map((kind) => `.reg .${kind === "p" ? "pred" : STORES[kind]} %${kind}<${this.#made[kind]}>;`).join(" ")}
.reg .b64 out, texture; .local .align 16 .b8 stack[64]; .shared .align 16 .b8 tile[1024];
ld.param.b64 out, [p0]; ld.param.b64 texture, [p1]; ld.param.b32 %r0, [p2]; ld.param.b32 %r1, [p3];
${scalar ? "" : "mov.u32 %r0, %tid.x;"} mad.wide.u32 %d0, %r0, 16, out; cvt.u16.u32 %h0, %r0; setp.lt.u32 %p0, %r0, %r1;
again:
${this.#lines.join("\n")}
${sinks.join("\n")}
${loops ? `mov.b32 %r0, %r${this.#made.r - 1}; setp.lt.u32 %p0, %r0, %r1; @%p0 bra again;` : ""}
done: ret;
}`;
  }
}

export function probeSource(target: string, seed: number, kernels: number): string {
  const random = randomStream("probe", seed, target);
  const sm = smNumber(target);
  const operations = operationsOf(sm);
  const texts = Array.from({ length: kernels }, (_, at) =>
    new ProbeKernel(random).text(`probe${at}`, operations, sm >= 75 && at % 4 === 0),
  );
  return `.version ${sm === 88 || sm === 110 ? "9.0" : "8.8"}\n.target ${target}\n.address_size 64\n${texts.join("\n")}\n`;
}

/** The path of a cubin of probe kernels. It is compiled once. */
export function probeCubin(toolkit: Toolkit, target: string, seed: number, kernels: number): string {
  const source = probeSource(target, seed, kernels);
  const digest = createHash("sha256").update(source).digest("hex").slice(0, 12);
  const folder = join(toolkit.corpus, "timing");
  const path = join(folder, `probe-${toolkit.version}-${digest}.${target}.cubin`);
  if (existsSync(path)) return path;
  const partial = `${path}.${process.pid}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${partial}.ptx`, source);
  try {
    toolkit.run("ptxas", [`-arch=${target}`, `${partial}.ptx`, "-o", partial]);
  } catch (error) {
    // Now and then random code trips ptxas, and another draw serves as well.
    if (!String(error).includes("Internal compiler error")) throw error;
    copyFileSync(probeCubin(toolkit, target, seed + REDRAW, kernels), partial);
  } finally {
    rmSync(`${partial}.ptx`);
  }
  renameSync(partial, path);
  return path;
}
