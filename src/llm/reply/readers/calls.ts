import { toEntries } from '../actions';
import { readJson } from '../json/values';
import type { Reader } from '../reading';
import { endOf } from '../text';

const NAME = String.raw`([\w.-]{1,80})`;
const OPENERS = [
  String.raw`(?:<\|channel\|>)?(?:commentary|analysis|<\|start\|>assistant) to=${NAME}(?:\s|<\|\w{1,12}\|>|commentary|json|code){0,12}`,
  String.raw`\[TOOL_CALLS\]${NAME}(?:\[CALL_ID\]\w{1,40})?(?:\[ARGS\])?`,
  String.raw`(?:function)?<｜tool▁sep｜>${NAME}\s{1,4}\x60{3}json`,
  `<｜tool▁call▁begin｜>${NAME}<｜tool▁sep｜>`,
  String.raw`<\|tool_call_begin\|>\s?${NAME}(?::\d+)?\s?<\|tool_call_argument_begin\|>`,
  `<function=${NAME}>`,
  String.raw`<tool_call>\s?${NAME}`,
  String.raw`^Action: ${NAME}\s{1,4}Action Input:`,
  `^TOOL: <?${NAME}>?`,
];

/** A tool's name in a model's own call syntax, followed by its arguments as JSON. */
export const callReader: Reader = {
  opens: new RegExp(`(?:${OPENERS.join('|')})\\s{0,20}(?=\\{)`, 'gm'),
  read({ text, opening }) {
    const name = opening.slice(1).find(Boolean);
    const json = readJson(text, endOf(opening));
    const isLine = opening[0].startsWith('TOOL:');
    const repairs = isLine ? [...json.repairs] : ['Read a tool call', ...json.repairs];
    const form = isLine ? 'line' : 'call';
    if (json.stop === 'cut') {
      return {
        kind: 'answer',
        answer: { form, entries: [], repairs, cutAt: `inside the call of ${name}` },
        end: text.length,
      };
    }
    const entries = json.stop
      ? [{ invalid: `The call of ${name} was left out: its arguments are not valid JSON.` }]
      : toEntries({
          type: 'tool',
          name: opening[0].includes(`: <${name}>`) ? '<name>' : name,
          arguments: json.value,
        });
    return { kind: 'answer', answer: { form, entries, repairs }, end: json.end };
  },
};
