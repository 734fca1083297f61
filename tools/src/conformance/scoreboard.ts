/** A suite's counts for each target, and a few examples of what went wrong. */
export class Scoreboard<Column extends string> {
  readonly #title: string;
  readonly #columns: readonly Column[];
  readonly #examplesShown: number;
  readonly #rows = new Map<string, Record<Column, number>>();
  /** By target and kind, then by opcode or file, so that one common fault cannot hide the others. */
  readonly #examples = new Map<string, Map<string, { count: number; detail: string }>>();

  constructor(title: string, columns: readonly Column[], examplesShown: number) {
    this.#title = title;
    this.#columns = columns;
    this.#examplesShown = examplesShown;
  }

  row(target: string): Record<Column, number> {
    const row =
      this.#rows.get(target) ??
      (Object.fromEntries(this.#columns.map((column) => [column, 0])) as Record<Column, number>);
    this.#rows.set(target, row);
    return row;
  }

  example(target: string, kind: string, group: string, detail: string): void {
    const groups = this.#examples.get(`${target} ${kind}`) ?? new Map();
    this.#examples.set(`${target} ${kind}`, groups);
    const example = groups.get(group) ?? { count: 0, detail };
    groups.set(group, example);
    example.count++;
  }

  /** Prints the examples and a Markdown table. Returns whether every row passes; no rows is a failure. */
  print(passes: (row: Record<Column, number>) => boolean): boolean {
    console.log(`\n## ${this.#title}\n`);
    for (const [heading, groups] of this.#examplesShown > 0 ? this.#examples : []) {
      console.log(`${heading}, in ${groups.size} groups:`);
      const commonest = [...groups].sort(([, a], [, b]) => b.count - a.count).slice(0, this.#examplesShown);
      for (const [group, { count, detail }] of commonest) console.log(`  ${count} × ${group}: ${detail}`);
      console.log();
    }
    const rows = [...this.#rows].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const totals = this.#columns.map((column) => rows.reduce((sum, [, row]) => sum + row[column], 0));
    const passed = rows.length > 0 && rows.every(([, row]) => passes(row));
    const verdict = (good: boolean): string => (good ? "pass" : "FAIL");
    const cells = [
      ["target", ...this.#columns, ""],
      ...rows.map(([name, row]) => [
        name,
        ...this.#columns.map((column) => row[column]),
        verdict(passes(row)),
      ]),
      ["all", ...totals, verdict(passed)],
    ].map((row) => row.map((cell) => cell.toLocaleString("en")));
    const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
    cells.splice(
      1,
      0,
      widths.map((width) => `${"-".repeat(width - 1)}:`),
    );
    for (const row of cells) {
      console.log(`| ${row.map((cell, column) => cell.padStart(widths[column])).join(" | ")} |`);
    }
    return passed;
  }
}
