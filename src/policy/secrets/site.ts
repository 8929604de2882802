import type { Dialect } from './dialects';
import type { Sensitivity } from './names';

/** A secret's name, where it stands in a text. */
export interface Site {
  text: string;
  name: string;
  /** The line up to the name. */
  before: string;
  end: number;
  sensitivity: Sensitivity;
  dialect: Dialect;
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
