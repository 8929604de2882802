export interface SyntaxFault {
  /** Counted from 1. */
  line: number;
  /** In a notebook, the line of the script that a model reads. */
  scriptLine?: number;
  /** In the parser's words, with no position. */
  reason: string;
}
