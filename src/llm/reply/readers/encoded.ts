import type { Reader } from '../reading';
import { matchAt } from '../text';
import { readJsonAnswer } from './json';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
const QUOTE_OR_ESCAPE = /\\[\s\S]|"|\n```/g;

/** A reply that was encoded as a JSON string once more, with or without the outer quotes. */
export const encodedReader: Reader = {
  opens: /"?(?:```(?:json)?\\n)?(?:\[(?:\\[nrt]|\s){0,40})?\{(?:\\[nrt]|\s){0,40}\\"\w{1,40}\\"\s?:/g,
  read({ text, opening, cutOff }) {
    const start = opening.index + (opening[0].startsWith('"') ? 1 : 0);
    let close = matchAt(QUOTE_OR_ESCAPE, text, start);
    while (close?.[0].startsWith('\\')) close = QUOTE_OR_ESCAPE.exec(text);
    const end = close ? close.index + 1 : text.length;
    const inner = text.slice(start, close?.index).replace(ESCAPE, (code) => JSON.parse(`"${code}"`));
    const reading = readJsonAnswer(inner, inner.search(/[[{]/), cutOff);
    if (reading.kind !== 'answer') return { kind: 'prose', end };
    reading.answer.repairs.push('Decoded a reply that was encoded twice');
    return { ...reading, end };
  },
};
