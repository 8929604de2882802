/** Something wrong with a changed file that shows without running it, and that was not there before. */
export interface Problem {
  kind: 'syntax' | 'conflict' | 'name' | 'import' | 'editor';
  path: string;
  line: number;
  /** For the model and the card. It holds no line number, so that it is the same after an edit above it. */
  message: string;
}
