/** Tells UTF-16, as PowerShell saves it, by its byte-order mark or by the zeros beside ASCII. */
function encodingOf(head: Uint8Array): string {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const zeros = [0, 1, 2, 3].map((index) => (head[index] === 0 ? "0" : "x")).join("");
  if (zeros === "x0x0") return "utf-16le";
  return zeros === "0x0x" ? "utf-16be" : "utf-8";
}

/** Decodes text without its byte-order mark, with every kind of line end as "\n". */
export function* decodeText(chunks: Iterable<Uint8Array>): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let afterReturn = false;
  for (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    let text = decoder.decode(chunk, { stream: true });
    if (text === "") continue;
    if (afterReturn && text.startsWith("\n")) text = text.slice(1);
    afterReturn = text.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
  yield decoder?.decode() ?? "";
}

/** The same for a whole file. Plain ASCII, the usual case, takes a much faster way. */
export function decodeWholeText(bytes: Buffer): string {
  if (encodingOf(bytes) !== "utf-8" || bytes[0] === 0xef || bytes.includes(13)) {
    return [...decodeText([bytes])].join("");
  }
  return bytes.toString("utf8");
}
