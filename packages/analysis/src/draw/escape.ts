/** Names come from the input. No format that we write can carry control characters safely. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu, "\ufffd");
}

/** For HTML and SVG, in text and in quoted attributes. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function hex(offset: number): string {
  return offset.toString(16).padStart(4, "0");
}
