import type { Reader } from '../reading';
import { endOf } from '../text';

const LABEL = `(?:(?:tool|function|command|execution|terminal|action)[ _])?(?:results?|outputs?|responses?)|observation|user|human|system|tool|stdout|exit code|结果|输出`;
const OPENERS = [
  String.raw`^[#*> \[]{0,6}(?:${LABEL})(?: (?:of|for|from) [^\n:]{1,80}| \d+| \([^\n)]{1,60}\))?[*\]]{0,2}(?:[:：]|(?<=\])|(?<=^#.{1,120})$)`,
  String.raw`^\[\w+ for [^\n]{1,200}\] Result:`,
  `<(?:tool_(?:response|result|output)s?|function_results?|observation|result|output)[> ]`,
  String.raw`<\|im_start\|>(?:user|tool)|<\|start\|>(?:user|functions)|<\|start_header_id\|>(?:user|ipython)`,
  String.raw`<\|observation\|>|<｜tool▁outputs?▁begin｜>|\[TOOL_RESULTS\]|^\x60{3}(?:tool_)?output`,
];

/** The model writes the result of its own action, or the user's next turn. */
export const resultReader: Reader = {
  opens: new RegExp(OPENERS.join('|'), 'gim'),
  read: ({ opening }) => ({ kind: 'result', end: endOf(opening) }),
};
