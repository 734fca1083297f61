/** How the compiler lays out a target's code, and which instructions hold addresses. */
export interface CodeConventions {
  /** A code section's size is a multiple of this. */
  readonly sizeMultiple: number;
}
