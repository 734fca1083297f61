// Keeps the problems, the margin, the views and the proof in step with the editor.
import type { ShownProblem } from "../worker/excerpt.ts";
import type { Proof } from "../worker/proof.ts";
import type { Views } from "../worker/views.ts";
import { attempt, byId, element, showFailure } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { setLoops, setMargin } from "./margin.ts";
import { session } from "./session.ts";

const MOST_PROBLEMS_LISTED = 100;
/** In ms. The views and the proof wait for a pause in the typing, since the worker does one thing at a time. */
const PAUSE = 250;

function problemItem(
  editor: Editor,
  { severity, range, message, hint = "", fixes }: ShownProblem,
): HTMLElement {
  const place = element("code", {}, `line ${range.start.line + 1}`);
  const link = element(
    "a",
    { href: "#editor" },
    element("b", {}, severity),
    " ",
    place,
    " ",
    message,
    element("small", {}, fixes.length > 0 ? "" : hint),
  );
  link.addEventListener("click", (event) => {
    event.preventDefault();
    editor.goTo(range.start);
  });
  const buttons = fixes.map(({ title, edits }) =>
    element("button", { className: "primary", onclick: editor.fixer(edits) }, title),
  );
  return element("li", { className: severity }, link, ...buttons);
}

export class Panes {
  readonly #editor: Editor;
  #rows: Views["rows"] = new Map();
  #isChecking = false;
  #timer: number | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
    byId("views").addEventListener("click", (event) => {
      const target = (event.target as Element).closest<HTMLElement>("a, [data-block]");
      const offset = target?.dataset.block ?? `0x${target?.getAttribute("href")?.split("-")[1]}`;
      const row = this.#rows.get(Number(offset));
      event.preventDefault();
      if (row !== undefined) editor.goToRow(row);
    });
  }

  /** Keystrokes that come while the worker is busy are sent together. */
  async update(pause: number = PAUSE): Promise<void> {
    clearTimeout(this.#timer);
    byId("bench").ariaBusy = "true";
    if (this.#isChecking) return;
    this.#isChecking = true;
    try {
      while (!(await this.#check()));
      this.#timer = window.setTimeout(
        () => this.#analyse().catch(({ message }) => showFailure(message)),
        pause,
      );
    } catch (error) {
      showFailure((error as Error).message);
    }
    this.#isChecking = false;
  }

  /** False if the text has changed meanwhile. */
  async #check(): Promise<boolean> {
    const editor = this.#editor;
    const { version } = editor;
    await editor.send();
    const [problems, margin] = await Promise.all([session.problems(), session.margin()]);
    if (version !== editor.version) return false;
    editor.mark(problems);
    editor.view.dispatch({ effects: setMargin.of(margin) });
    // Only the first few are in sight, so errors come first.
    const sorted = problems.toSorted(
      (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
    );
    byId("problems").replaceChildren(
      ...sorted.slice(0, MOST_PROBLEMS_LISTED).map((problem) => problemItem(editor, problem)),
    );
    const listed =
      problems.length > MOST_PROBLEMS_LISTED ? `, of which the first ${MOST_PROBLEMS_LISTED} are listed` : "";
    byId("problem-count").textContent = problems.length > 0 ? `${problems.length}${listed}` : "none";
    return true;
  }

  async #analyse(): Promise<void> {
    const editor = this.#editor;
    const { version } = editor;
    const block = byId<HTMLInputElement>("block");
    const views = await session.views((block.validity.valid && block.valueAsNumber) || undefined);
    if (version !== editor.version) return;
    // While a line is half typed, the last views stay in place.
    byId("views").classList.toggle("stale", !views);
    if (views) {
      byId("views").innerHTML = views.html;
      this.#rows = views.rows;
      editor.view.dispatch({ effects: setLoops.of(views.loops) });
    }
    await this.#prove(false);
  }

  async #prove(isAsked: boolean): Promise<void> {
    const { version } = this.#editor;
    const proof = await session.prove(isAsked);
    if (version !== this.#editor.version) return;
    this.#showProof(proof);
    byId("bench").ariaBusy = "false";
  }

  #showProof({ outcome, title, details, line }: Proof): void {
    const button = (label: string, onclick: () => void) => element("button", { onclick }, label);
    byId("proof").dataset.outcome = outcome;
    byId("proof").replaceChildren(
      element("div", {}, element("b", {}, title), ...details.map((detail) => element("small", {}, detail))),
      ...(line === undefined
        ? []
        : [button(`Line ${line + 1}`, () => this.#editor.goTo({ line, character: 0 }))]),
      ...(outcome === "on-request"
        ? [button("Prove", () => attempt("Proving…", () => this.#prove(true)))]
        : []),
    );
  }

  clear(): void {
    for (const id of ["views", "problems", "problem-count", "proof"]) byId(id).replaceChildren();
    delete byId("proof").dataset.outcome;
  }
}
