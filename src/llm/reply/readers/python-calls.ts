import { toEntries } from '../actions';
import { decodeString } from '../json/escapes';
import { actionField, actionType } from '../names';
import { type Entry, newFields, type Reader, setField } from '../reading';
import { endOf, matchAt } from '../text';

const CALL = /\s*,?\s*([\w.]{1,60})\(/y;
const ARGUMENT = /\s*(\w{1,40})\s?=\s?(?:("""|'''|"|')|([\w.]{1,20}))/y;

/** `[read_file(path="a.py")]`, as Llama and Gemma call tools. */
export const pythonCallReader: Reader = {
  opens:
    /(?:^\[|<\|python_(?:tag|start)\|>\[?|(?<=^```tool_(?:code|call)\r?\n))(?=[\w.]{1,60}\(\w{1,40}\s?=)/gm,
  read({ text, opening }) {
    const entries: Entry[] = [];
    const repairs = new Set(['Read a tool call']);
    let at = endOf(opening);
    for (
      let call = matchAt(CALL, text, at);
      call && actionType(call[1] ?? '');
      call = matchAt(CALL, text, at)
    ) {
      const { fields, end } = readArguments(text, endOf(call), repairs);
      at = end + 1;
      if (end >= text.length) {
        const answer = {
          form: 'call' as const,
          entries,
          repairs: [...repairs],
          cutAt: `inside the call of ${call[1]}`,
        };
        return { kind: 'answer', answer, end };
      }
      if (text[end] === ')' && Object.keys(fields).some(actionField))
        entries.push(...toEntries({ name: call[1], arguments: fields }));
      else entries.push({ invalid: `The call of ${call[1]} was left out: its arguments cannot be read.` });
    }
    if (entries.length === 0) return { kind: 'miss', end: at };
    return {
      kind: 'answer',
      answer: { form: 'call', entries, repairs: [...repairs] },
      end: text[at] === ']' ? at + 1 : at,
    };
  },
};

function readArguments(text: string, start: number, repairs: Set<string>) {
  const fields = newFields();
  let at = start;
  for (let argument = matchAt(ARGUMENT, text, at); argument; argument = matchAt(ARGUMENT, text, at)) {
    const [, key = '', quote, word] = argument;
    const from = endOf(argument);
    at = from;
    if (quote) {
      while (at < text.length && !text.startsWith(quote, at)) at += text[at] === '\\' ? 2 : 1;
      setField(
        fields,
        key,
        decodeString({ raw: text.slice(from, at), quote, bareQuotes: false }, key, repairs),
      );
      at = Math.min(text.length, at + quote.length);
    } else if (/^(\d+|True|False)$/.test(word ?? '')) setField(fields, key, word);
    at += matchAt(/,?\s*/y, text, at)?.[0].length ?? 0;
  }
  return { fields, end: at };
}
