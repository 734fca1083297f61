/**
 * Sections and symbols are found by key. A key is the name's bytes, one character each, with marks
 * that no byte can be: one tells equal names apart, the other stands for a kernel that was removed.
 */
const DUPLICATE = "\ue000";
export const REMOVED = "\ue001";

const LONGEST_COMMENT = 4096;
const BARE = /^[\w.$]+$/;

export function duplicateMark(count: number): string {
  return `${DUPLICATE}${count}${DUPLICATE}`;
}

export function nameOf(key: string): string {
  return key.includes(DUPLICATE) ? key.replace(/\ue000\d+\ue000/g, "") : key;
}

export function isRemoved(key: string): boolean {
  return key.includes(REMOVED);
}

/** `/` and `;` are escaped too, so that no tool which strips comments can cut a name. */
export function quote(text: string): string {
  const escaped = text.replace(
    /[^ -~]|["\\/;]/g,
    (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  return `"${escaped}"`;
}

/** A key as it is written. With `continues`, it follows another part of the same name. */
export function spell(key: string, continues = false): string {
  return key
    .split(DUPLICATE)
    .map((part, index) => {
      if (index % 2 === 1) return `#${part}`;
      if (part === "") return continues || index > 0 ? "" : '""';
      const looksLikeNumber = !continues && index === 0 && /^\d/.test(part);
      return BARE.test(part) && !looksLikeNumber ? part : quote(part);
    })
    .join("");
}

/** Text for a comment: one line that cannot open or close another comment. */
export function commentText(text: string): string {
  return (text.length > LONGEST_COMMENT ? `${text.slice(0, LONGEST_COMMENT)}...` : text)
    .replace(/[^ -~]/g, "?")
    .replace(/\/(?=\*)|\*(?=\/)/g, "$& ");
}
