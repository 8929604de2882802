import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/context/budget/tokens';
import { filler, functions, openProject, realTokens, request } from './support';

const section = (name, blocks, shrink, cap = 1, priority = 1) => ({
  name,
  heading: `## ${name}`,
  blocks,
  shrink,
  cap,
  priority,
});
const numbered = Array.from({ length: 200 }, (_, at) => `entry number ${at}.`);
const base64 = Array.from({ length: 3000 }, (_, at) =>
  createHash('sha512').update(`${at}`).digest('base64'),
).join('');
const HARD_TEXTS = [
  'x'.repeat(5_000_000),
  '漢字とかな🙂'.repeat(30_000),
  base64,
  '<|endoftext|>'.repeat(5000),
  'a line of the build output\n'.repeat(300_000),
  ' \n'.repeat(40_000),
  'short',
];

async function compile(before, after, budget) {
  const { service } = await openProject({ 'a.ts': 'const a = 1;\n' });
  return service.compile({ ...request('a', {}, budget), before, after });
}

describe('the budget', () => {
  it('puts the code between the sections and leaves out empty ones', async () => {
    const before = [section('Rules', ['one', 'two'], 'never'), section('Plan', [], 'drop-last')];
    const result = await compile(before, [section('Task', ['do it'], 'cut-middle')], 1000);
    expect(result.prompt).toMatch(/^## Rules\none\ntwo\n\n## Code\n[\s\S]+\n\n## Task\ndo it$/);
    expect(result.sections.map(({ name }) => name)).toEqual(['Rules', 'code', 'Task']);
    expect(result.tokens).toBe(realTokens(result.prompt));
  });

  it.each([
    ['drop-first', /^## Log\n\[… \d+ more left out\]\n[\s\S]+number 199\.\n\n/],
    ['drop-last', /^## Log\nentry number 0\.[\s\S]+\[… \d+ more left out\]\n\n/],
    ['cut-middle', /^## Log\nentry number 0\.[\s\S]+left out[\s\S]+number 199\.\n\n/],
  ])('holds a section to its cap by %s', async (shrink, shape) => {
    const result = await compile([section('Log', numbered, shrink, 0.2)], [], 1000);
    expect(result.prompt).toMatch(shape);
    expect(result.sections[0].tokens).toBeLessThanOrEqual(200);
  });

  it('cuts the middle of the longest block and keeps the short ones', async () => {
    const blocks = ['keep tabs', `START ${'word '.repeat(9000)} END`, 'no new files'];
    const { prompt } = await compile([section('Task', blocks, 'cut-middle', 0.5)], [], 1000);
    expect(prompt).toMatch(/keep tabs\nSTART [\s\S]+characters cut to fit[\s\S]+ END\nno new files/);
  });

  it('serves the higher priority first', async () => {
    const low = section('Low', numbered, 'drop-last', 1, 1);
    const { sections } = await compile([low], [section('High', numbered, 'drop-last', 1, 2)], 1400);
    const tokens = Object.fromEntries(sections.map(({ name, tokens }) => [name, tokens]));
    expect(tokens.High).toBe(realTokens(['## High', ...numbered].join('\n')));
    expect(tokens.Low).toBeLessThan(tokens.High);
  });

  it('refuses locally what may not shrink and does not fit', async () => {
    await expect(compile([section('Rules', numbered, 'never')], [], 300)).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('"Rules" section does not fit in 300 tokens'),
    });
  });

  it('counts long text as the tokenizer does', () => {
    const text = functions('stage', 2000);
    expect(countTokens(text)).toBe(realTokens(text));
  });

  it('is never exceeded, whatever the input', async () => {
    const files = Object.fromEntries(HARD_TEXTS.map((text, at) => [`data${at}.txt`, text.slice(0, 300_000)]));
    const { service } = await openProject({ ...filler, ...files });
    const text = fc.oneof(fc.constantFrom(...HARD_TEXTS), fc.string({ unit: 'binary', maxLength: 300 }));
    const sections = fc.array(
      fc.record({
        name: fc.constant('part'),
        blocks: fc.array(text, { maxLength: 3 }),
        priority: fc.nat(3),
        cap: fc.constantFrom(0.05, 0.3, 1),
        shrink: fc.constantFrom('cut-middle', 'drop-first', 'drop-last'),
      }),
      { maxLength: 2 },
    );
    const wanted = fc.subarray(Object.keys(files), { maxLength: 2 });
    const budget = fc.oneof(fc.integer({ min: 20, max: 400 }), fc.integer({ min: 400, max: 8000 }));
    const property = fc.asyncProperty(text, sections, wanted, budget, async (task, after, paths, tokens) => {
      const query = { evidence: ['scaled data'], wanted: paths.map((path) => ({ path, why: 'read' })) };
      const before = [section('Rules', ['Answer in JSON.'], 'never')];
      const { prompt } = await service.compile({ ...request(task, query, tokens), before, after });
      expect(realTokens(prompt)).toBeLessThanOrEqual(tokens);
      expect(prompt).toContain('Answer in JSON.');
    });
    await fc.assert(property, { seed: 7, numRuns: 25, endOnFailure: true });
  });
});
