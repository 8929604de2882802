import { isBlank, lineEnd, lineStart } from '../lines';
import type { Match } from './find';
import { splitsToken } from './patterns';
import type { Reading } from './readings';

/** After these the expression goes on, so the model misremembered the line and did not quote a part of it. */
const GOES_ON = /^\s*([-+*%^?.[(]|\/(?![/*>])|[=!<>]=|&&|\|\||(and|or|if|in|is)\b)/;
const COMMENT_MARK = /(^|\s)(\/\/|#)|^\s*(\*|--)/;
const OPENS_COMMENT = /(^|\s)(\/\/|#\s)/;

/** Whether lines that were sent as whole may be applied to this part of a line. */
export function mayBePart(
  text: string,
  { start, end }: Match,
  { old, replacement, opensLine }: Reading,
): boolean {
  const [before, after] = [text.slice(lineStart(text, start), start), text.slice(end, lineEnd(text, end))];
  if (opensLine) return isBlank(before) && !splitsToken(text, end);
  if (splitsToken(text, start) || splitsToken(text, end) || GOES_ON.test(after)) return false;
  if (OPENS_COMMENT.test(replacement) && !OPENS_COMMENT.test(old) && !COMMENT_MARK.test(after)) return false;
  // A statement that is only left in a comment is not the code that the model meant.
  return !(COMMENT_MARK.test(before) && /^\W*$/.test(before) && /[=(]/.test(old));
}
