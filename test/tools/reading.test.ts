import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { setUp } from './harness';

const CART = `export function total() {
  return 0;
}
export class Cart {
  total() {
    return sumPrices(this.items[0]);
  }
}
`;
const FILES = {
  'src/cart.ts': CART,
  'src/café menu.txt': '\uFEFFone\r\ntwo\r\nthree\r\n',
  '.env': 'A=1',
  'README.md': 'Shop',
};

test('read gives a file, a range or a symbol, and says which', async () => {
  const { call } = await setUp(FILES);
  expect((await call('read', { file: './src/cart.ts' })).read).toEqual({ path: 'src/cart.ts' });
  expect(await call('read', { file: 'src/café menu.txt', lines: [99, '2'], symbol: null })).toEqual({
    ok: true,
    text: 'src/café menu.txt, lines 2-3 of 3:\ntwo\nthree',
    read: { path: 'src/café menu.txt', lines: [2, 3] },
  });
  expect((await call('read', { file: 'src/cart.ts', symbol: 'Cart.total' })).read.lines).toEqual([5, 7]);
  expect((await call('read', { file: 'src/cart.ts', symbol: 'nope' })).text).toMatch(
    /No symbol nope.*class Cart/s,
  );
  expect((await call('symbols', { name: 'Cart' })).mentions[0]).toEqual({
    path: 'src/cart.ts',
    lines: [4, 8],
  });
});

test('read lists a folder, suggests near names and refuses what is not there', async () => {
  const { text } = await setUp(FILES);
  expect(await text('read', { file: '.' })).toBe('README.md\nsrc/café menu.txt\nsrc/cart.ts');
  expect(await text('read', { file: 'lib/cart.js' })).toMatch(/does not exist. Did you mean: src\/cart.ts\?/);
  expect(await text('read', { file: 'src/cart.ts', lines: [50, 60] })).toMatch(/only 8 lines/);
});

test.each([
  ['one line', 'x '.repeat(2_500_000), /line 1 is too long/],
  ['many lines', 'a line of text\n'.repeat(340_000), /lines \d+-340000 left out/],
])('5 MB on %s gives a marked excerpt', async (_, content, mark) => {
  const result = await (await setUp({ 'big.txt': content })).text('read', { file: 'big.txt' });
  expect(result.length).toBeLessThanOrEqual(24_000);
  expect(result).toMatch(mark);
});

test('list sums up a large folder, and glob finds names at any depth', async () => {
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`data/${n}.json`, '']));
  const { text } = await setUp({ ...FILES, ...many });
  expect(await text('list', {})).toBe('README.md\ndata/ (120 files)\nsrc/ (2 files)');
  expect(await text('glob', { pattern: '*.ts' })).toBe('src/cart.ts');
});

test.each([
  [{ query: 'items[0]' }, /^src\/cart.ts:6: return sumPrices/],
  [{ query: 'SUMPRICES(' }, /^src\/cart.ts:6:/],
  [{ query: 'sum\\w+\\(this', glob: 'src' }, /^src\/cart.ts:6:/],
  [{ query: 'definition of sumPrices' }, /^Nothing matches the whole query.*\nsrc\/cart.ts:6:/],
  [{ query: 'sumPrices', glob: '*.py' }, /^Nothing matches in \*.py. Elsewhere:\nsrc\/cart.ts:6:/],
])('search finds %j', async (args, expected) => {
  expect(await (await setUp(FILES)).call('search', args)).toEqual({
    ok: true,
    text: expect.stringMatching(expected),
    mentions: [{ path: 'src/cart.ts', lines: [6, 6] }],
  });
});

test('a broken expression that matches nothing is no error', async () => {
  expect(await (await setUp(FILES)).call('search', { query: 'zzz(' })).toEqual({
    ok: true,
    text: 'Nothing matches zzz(.',
  });
});

test('no line of a private key shows, in a range or in a search', async () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
    type: 'pkcs1',
    format: 'pem',
  });
  const line = key.split('\n')[3];
  const { text } = await setUp({ 'notes.md': key });
  expect(await text('read', { file: 'notes.md', lines: [3, 5] })).not.toContain(line);
  expect(await text('search', { query: line.slice(0, 20) })).not.toContain(line);
});

test.each([
  ['src/cart.ts:2-3', [2, 3]],
  ['src/cart.ts#L2-L3', [2, 3]],
  ['src/cart.ts:6:12', [1, 8]],
])('read takes the place %s', async (file, lines) => {
  const { prepare, run } = await setUp(FILES);
  const [step] = await prepare({ type: 'read', file });
  expect((await run(step)).read).toEqual({ path: 'src/cart.ts', lines });
});

test.each(['cart.ts', 'shop/src/cart.ts', 'src/*.ts'])(
  'a read of %s mentions the file that it may mean',
  async (file) => {
    const { call } = await setUp(FILES);
    expect(await call('read', { file })).toMatchObject({ ok: false, mentions: [{ path: 'src/cart.ts' }] });
  },
);
