import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { parseReply } from '../../../src/llm/reply/parse';

vi.setConfig({ testTimeout: 60_000 });

const SEED = 2026;
const RUNS = 300;
const r = String.raw;

const word = fc.stringMatching(/^[a-z][a-z_]{0,7}$/);
const phrase = fc.constantFrom(
  '',
  ', ',
  '}',
  ']',
  ': ',
  'é 你好 🌅',
  '#fff',
  '//cdn',
  '&amp;',
  '$&',
  'a b',
  '{x}',
);
const literal = fc.oneof(word, phrase).map((text) => `"${text}"`);
const template = (strings, ...parts) =>
  fc.tuple(...parts).map((values) => strings.reduce((line, piece, at) => line + values[at - 1] + piece));
const line = fc.oneof(
  template`${word} = ${literal};`,
  template`if (${word}[${literal}] === ${literal}) {`,
  template`return {${literal}: ${literal}, "${word}": [${literal}]}`,
  template`"${word}": ${literal},`,
  template`<a href=${literal}>${word}</a>`,
  template`${word}('${word}', ${literal}) // it's ${word}`,
  template`print(${word} + ${literal} + ${word})`,
  fc.constantFrom(
    '',
    '}',
    '},',
    '];',
    '```',
    '```json',
    '...',
    'RUN: make',
    'Output:',
    '</think>',
    '--- a',
    '@@',
  ),
  fc.constantFrom(r`/\d+\.\w*/`, r`re.sub(r'\s+', '', s)`, `a = \`\${b}\``, 'say(“hi”)'),
);
const indented = fc.tuple(fc.constantFrom('', '  ', '\t'), line).map((parts) => `${parts.join('')}\n`);
const code = fc.array(indented, { minLength: 1, maxLength: 5 }).map((lines) => lines.join(''));
const actionsWith = (text) =>
  fc
    .tuple(text, text, text)
    .filter(([old, now]) => old !== now)
    .map(([old, now, content]) => [
      { type: 'edit', file: 'src/a.ts', old, new: now },
      { type: 'create', file: 'b.md', content },
      { type: 'command', command: 'rm -r build/tmp' },
    ]);

const inJson =
  (quote, space = '') =>
  (actions) => {
    const objects = actions.map((action) =>
      Object.entries(action)
        .map(([key, value]) => `"${key}": ${quote(value)}`)
        .join(`,${space || ' '}`),
    );
    return `{"actions": [{${objects.join(`},${space}{`)}}], "status": "done"}`;
  };
const except = (kept) => (text) =>
  JSON.stringify(text).replace(/\\./g, (code) => (kept.includes(code[1]) ? JSON.parse(`"${code}"`) : code));
const valid = inJson(JSON.stringify);
const marked = (mark, text) => text.replace(/.*\n/g, (one) => mark + one);
const blocks =
  (width) =>
  ([edit, create, run]) => {
    const [open, middle, close] = ['<', '=', '>'].map((char) => char.repeat(width));
    return `EDIT: ${edit.file}\n${open} SEARCH\n${edit.old}${middle}\n${edit.new}${close} REPLACE
CREATE: ${create.file}\n${open} CONTENT\n${create.content}${close} END\nRUN: ${run.command}\nSTATUS: done`;
  };

/** These escape or delimit everything, so a cut can always be seen. */
const sound = {
  'valid JSON': valid,
  'reasoning, prose and a fence': (actions) =>
    `<think>hm</think>\nHere:\n\`\`\`json\n${valid(actions)}\n\`\`\``,
  'raw line breaks': inJson(except('nt'), '\n'),
  'single backslashes': inJson(except('\\')),
  'single quotes': inJson((text) => `'${except('"')(text).slice(1, -1).replaceAll("'", "\\'")}'`),
  'comments and spare commas': (actions) =>
    inJson(JSON.stringify, ' // next\n')(actions).replace(/\}$/, ',}'),
  'encoded twice': (actions) => JSON.stringify(valid(actions)),
  'tool calls': (actions) =>
    actions
      .map(({ type, ...rest }) => `<tool_call>${JSON.stringify({ name: type, arguments: rest })}</tool_call>`)
      .join('\n'),
  tags: (actions) =>
    actions
      .map(({ type, ...rest }) => {
        const values = Object.entries(rest).map(
          ([key, value]) => `<parameter=${key}>\n${value}\n</parameter>`,
        );
        return `<function=${type}>\n${values.join('\n')}\n</function>`;
      })
      .join('\n'),
  blocks: blocks(7),
  patch: ([edit, create, run]) =>
    `*** Begin Patch\n*** Update File: ${edit.file}\n@@\n${marked('-', edit.old)}${marked('+', edit.new)}*** Add File: ${create.file}\n${marked('+', create.content)}*** End Patch\n${JSON.stringify(run)}`,
};
const manglings = {
  ...sound,
  'unescaped quotes': inJson(except('"')),
  'unescaped quotes on separate lines': inJson(except('"'), '\n'),
  'nothing escaped': inJson((text) => `"${text}"`, '\n'),
};

describe.each(Object.entries(manglings))('code written with %s', (_name, mangle) => {
  it('comes through byte for byte or, seldom, is refused', () => {
    let refused = 0;
    const survives = fc.property(actionsWith(code), (actions) => {
      const parsed = parseReply(mangle(actions));
      for (const action of parsed.actions) expect(actions).toContainEqual(action);
      if (parsed.actions.length === actions.length) return;
      expect(parsed.invalid.length > 0 || parsed.outcome === 'partial').toBe(true);
      refused++;
    });
    fc.assert(survives, { seed: SEED, numRuns: RUNS });
    expect(refused / RUNS).toBeLessThan(0.05);
  });
});

describe.each(Object.entries(sound))('a reply written with %s', (_name, mangle) => {
  it('never yields a changed action, wherever it is cut', () => {
    const keepsWhole = fc.property(actionsWith(code), (actions) => {
      const text = mangle(actions);
      const whole = new Set(actions.map((action) => JSON.stringify(action)));
      for (let length = 0; length < text.length; length++) {
        const changed = parseReply(text.slice(0, length)).actions.filter(
          (action) => !whole.has(JSON.stringify(action)),
        );
        if (changed.length > 0) expect({ cut: text.slice(0, length), changed }).toEqual({});
      }
    });
    fc.assert(keepsWhole, { seed: SEED, numRuns: 6, endOnFailure: true });
  });
});

describe('any text', () => {
  const marker = fc.constantFrom(
    '<<<<<<< SEARCH',
    '=======',
    '>>>>>>> REPLACE',
    '>>>>>>> END',
    '```',
    'STATUS: done',
  );
  const lines = fc.array(fc.oneof(marker, fc.string({ unit: 'grapheme' }), fc.string()), { minLength: 1 });

  it.each([
    ['valid JSON', valid],
    ['blocks with long markers', blocks(10)],
  ])('is carried by %s', (_name, write) => {
    const carried = fc.property(actionsWith(lines.map((all) => `${all.join('\n')}\n`)), (actions) => {
      expect(parseReply(write(actions)).actions).toEqual(actions);
    });
    fc.assert(carried, { seed: SEED, numRuns: RUNS });
  });

  it('is read without throwing, however a reply is damaged', () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.oneof(line, fc.string())), { maxLength: 4 });
    const reads = fc.property(
      actionsWith(code),
      fc.constantFrom(...Object.values(manglings)),
      damage,
      (actions, mangle, cuts) => {
        const text = cuts.reduce(
          (all, [at, length, put]) =>
            all.slice(0, at % all.length) + put + all.slice((at % all.length) + length),
          mangle(actions),
        );
        expect(parseReply(text).message).toBeTypeOf('string');
      },
    );
    fc.assert(reads, { seed: SEED, numRuns: 1_000 });
  });
});
