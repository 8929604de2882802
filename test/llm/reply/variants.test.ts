import { describe, expect, it } from 'vitest';
import { parseReply } from '../../../src/llm/reply/parse';
import { variants } from './variants';

describe.each(Object.entries(variants))('%s', (_kind, cases) => {
  it.each(cases)('variant %$', ({ text, ...expected }) => {
    const { outcome, actions, invalid } = parseReply(text);
    expect({ outcome, actions, invalid: invalid.length > 0 || undefined }).toEqual(expected);
  });
});
