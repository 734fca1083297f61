// Binds each message of the Language Server Protocol to a function of @warpsmith/editor.
import { setImmediate } from "node:timers/promises";
import { InputError } from "@warpsmith/core";
import {
  completionsAt,
  Document,
  definitionsAt,
  hintsIn,
  hoverAt,
  problemsOf,
  referencesAt,
  renameAt,
  renameRangeAt,
  type Workspace,
} from "@warpsmith/editor";
import { groupBy } from "@warpsmith/program";
import {
  type CodeAction,
  CodeActionKind,
  type Connection,
  type DocumentSymbol,
  LSPErrorCodes,
  Range,
  ResponseError,
  type ServerCapabilities,
  SymbolKind,
  type TextDocumentIdentifier,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { diagnosticOf, Publisher } from "./publisher.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: [".", "("] },
  renameProvider: { prepareProvider: true },
  inlayHintProvider: true,
  documentSymbolProvider: true,
};

async function quickFixesIn(document: Document, { start, end }: Range): Promise<CodeAction[]> {
  await document.unitAt(start.line)?.read();
  const offers = problemsOf(document)
    .filter(({ range }) => range.start.line >= start.line && range.start.line <= end.line)
    .flatMap((problem) => problem.fixes().map((fix) => ({ fix, problem })));
  // One edit may mend several problems, such as those of each expansion of a macro's line.
  return Array.from(groupBy(offers, ({ fix }) => JSON.stringify(fix.edits)).values(), (same) => ({
    title: same[0].fix.title,
    kind: CodeActionKind.QuickFix,
    isPreferred: true,
    diagnostics: same.map(({ problem }) => diagnosticOf(problem)),
    edit: { changes: { [document.uri]: [...same[0].fix.edits] } },
  }));
}

async function symbolsOf(document: Document): Promise<DocumentSymbol[]> {
  return (await document.outline()).map(({ name, start, end }) => ({
    name: name || "code",
    kind: SymbolKind.Function,
    range: Range.create(start, 0, end - 1, document.line(end - 1).length),
    selectionRange: Range.create(start, 0, start, document.line(start).length),
  }));
}

/** Lets other messages in during long work, and ends the work once one of them has changed the text. */
function pausing(document: Document): () => Promise<void> {
  const { parts } = document;
  return async () => {
    await setImmediate();
    if (document.parts !== parts)
      throw new ResponseError(LSPErrorCodes.ContentModified, "the text has changed");
  };
}

export function answerEditor(connection: Connection, workspace: Workspace): void {
  const open = new Map<string, Publisher>();
  /** A request about a document that is not open gets null, and one that is refused gets the reason. */
  const about =
    <Request extends { textDocument: TextDocumentIdentifier }, Answer>(
      answer: (document: Document, request: Request) => Promise<Answer | undefined> | Answer | undefined,
    ) =>
    async (request: Request): Promise<Answer | null> => {
      const document = open.get(request.textDocument.uri)?.document;
      try {
        return (document && (await answer(document, request))) ?? null;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new ResponseError(
          LSPErrorCodes.RequestFailed,
          `${error.message}: ${error.diagnostics[0].hint}`,
        );
      }
    };
  const refresh = (publisher: Publisher | undefined): void => {
    publisher?.document.refresh();
    void publisher?.update(false);
  };

  connection.onInitialize(() => ({ capabilities: CAPABILITIES, serverInfo: { name: "warpsmith" } }));
  connection.onDidOpenTextDocument(({ textDocument: { uri, text, version } }) => {
    const publisher = new Publisher(connection, new Document(uri, text, workspace), version);
    open.set(uri, publisher);
    void publisher.update(false);
  });
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    const publisher = open.get(uri);
    if (!publisher) return;
    for (const change of contentChanges) publisher.document.edit(change);
    publisher.version = version;
    void publisher.update(true);
  });
  connection.onDidSaveTextDocument(({ textDocument }) => refresh(open.get(textDocument.uri)));
  connection.onDidChangeWatchedFiles(() => open.forEach(refresh));
  connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
    open.get(uri)?.close();
    open.delete(uri);
  });

  connection.onCodeAction(about((document, { range }) => quickFixesIn(document, range)));
  connection.onHover(about((document, { position }) => hoverAt(document, position)));
  connection.onDefinition(about((document, { position }) => definitionsAt(document, position)));
  connection.onReferences(
    about((document, { position, context }) => referencesAt(document, position, context.includeDeclaration)),
  );
  connection.onCompletion(about((document, { position }) => completionsAt(document, position)));
  connection.onPrepareRename(about((document, { position }) => renameRangeAt(document, position)));
  connection.onRenameRequest(
    about(async (document, { position, newName }) => ({
      changes: { [document.uri]: await renameAt(document, position, newName) },
    })),
  );
  connection.languages.inlayHint.on(
    about((document, { range }) => hintsIn(document, range, pausing(document))),
  );
  connection.onDocumentSymbol(about(symbolsOf));
  connection.listen();
}
