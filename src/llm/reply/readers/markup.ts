import type { Reader } from '../reading';
import { endOf } from '../text';

const OPENERS = [
  String.raw`<\|start\|>assistant|<\|im_start\|>assistant|<\|channel\|>(?:final|commentary)|<\|constrain\|> ?\w+`,
  String.raw`<[|｜][\w▁]{1,40}[|｜]>|\[TOOL_CALLS\]|</s>`,
  String.raw`</?(?:\w{1,12}:)?(?:tool_calls?|tool_use|tools|function_calls?|actions|response|answer|json)>|</function>`,
];

/** Special tokens and wrapping tags that leak out of a chat template. */
export const markupReader: Reader = {
  opens: new RegExp(`(?<!\`)(?:${OPENERS.join('|')})`, 'g'),
  read: ({ opening }) => ({ kind: 'markup', end: endOf(opening) }),
};
