// Keeps an editor's diagnostics up to date, a kernel at a time, so that a keystroke never waits for the other kernels.
import { setImmediate } from "node:timers/promises";
import { type Document, type Problem, problemsOf } from "@warpsmith/editor";
import { type Connection, type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { warmUp } from "./warm-up.ts";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

export function diagnosticOf({
  severity,
  code,
  message,
  hint,
  range,
  related,
}: Omit<Problem, "fixes">): Diagnostic {
  return {
    range,
    severity: SEVERITIES[severity],
    code,
    source: "warpsmith",
    message: hint ? `${message}\nhint: ${hint}` : message,
    relatedInformation: [...related],
  };
}

function faultOf(error: unknown): Diagnostic {
  const start = { line: 0, character: 0 };
  const [message, hint] = [`internal fault: ${error}`, "please report this with the text"];
  const range = { start, end: start };
  return diagnosticOf({ severity: "error", code: "internal", message, hint, range, related: [] });
}

export class Publisher {
  readonly document: Document;
  version: number;
  readonly #connection: Connection;
  /** Counts the runs. Only the latest goes on. */
  #run = 0;

  constructor(connection: Connection, document: Document, version: number) {
    this.#connection = connection;
    this.document = document;
    this.version = version;
  }

  #send(diagnostics: Diagnostic[]): void {
    void this.#connection.sendDiagnostics({ uri: this.document.uri, version: this.version, diagnostics });
  }

  /** Publishes once all is analysed, and after an edit also as soon as the edited kernel is. */
  async update(afterEdit: boolean): Promise<void> {
    const run = ++this.#run;
    const { document } = this;
    try {
      for (let isFirst = true, isOver = false; !isOver; isFirst = false) {
        // Lets in the messages that have arrived meanwhile.
        await setImmediate();
        if (run === this.#run) await document.step();
        if (run !== this.#run) return;
        isOver = document.units.every(({ reading }) => reading);
        if (isOver && !afterEdit) await warmUp(document, () => run === this.#run);
        if (run !== this.#run) return;
        if (isOver || (isFirst && afterEdit)) this.#send(problemsOf(document).map(diagnosticOf));
      }
    } catch (error) {
      if (run === this.#run) this.#send([faultOf(error)]);
    }
  }

  close(): void {
    this.#run++;
    this.#send([]);
  }
}
