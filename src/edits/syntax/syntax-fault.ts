export interface SyntaxFault {
  /** Counted from 1. */
  line: number;
  /** In the parser's words, with no position. */
  reason: string;
}
