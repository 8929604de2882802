import { readFileSync } from 'node:fs';
import path from 'node:path';
import treeSitter from '@vscode/tree-sitter-wasm';
import { expect, it, vi } from 'vitest';
import { extractSymbols, hasSymbols } from '../../src/context/index/symbols';
import { newSyntaxFault } from '../../src/edits/syntax/faults';
import { LANGUAGES, languageFor } from '../../src/platform/languages';

/** Each is `=== NAME | SYMBOLS` and a sound file, which breaks without what stands between « and ». */
const SAMPLES = readFileSync(path.join(__dirname, 'languages.txt'), 'utf8')
  .split(/^=== /m)
  .slice(1)
  .map((sample) => {
    const [, name = '', symbols, code = ''] = /^(\S+) \| (.*)\r?\n([\s\S]*)/.exec(sample) ?? [];
    return { name, symbols, sound: code.replace(/[«»]/g, ''), broken: code.replace(/«.*»/, '') };
  });
const sample = (name: string) => SAMPLES.find((each) => each.name === name).sound;

// First, since a grammar stays loaded.
it('loads only the grammar that a file needs', async () => {
  const load = vi.spyOn(treeSitter.Language, 'load');
  await newSyntaxFault('a.lua', null, 'local a = 1');
  expect(load.mock.calls).toEqual([[expect.stringMatching(/lua\.wasm$/)]]);
  load.mockRestore();
});

it.each(SAMPLES)('$name is outlined, and its syntax is checked', async ({ name, symbols, sound, broken }) => {
  for (const text of [sound, `\uFEFF${sound.replace(/\r?\n/g, '\r\n')}`]) {
    const found = await extractSymbols(name, text);
    expect(found.map((symbol) => `${symbol.kind} ${symbol.name}`).join(', ')).toBe(symbols);
    expect(await newSyntaxFault(name, null, text)).toBeUndefined();
  }
  expect(await newSyntaxFault(name, sound, broken)).toBeDefined();
});

it('reads 30 languages, and has a sample for each query', () => {
  const read = LANGUAGES.filter(({ extensions }) => hasSymbols(`a.${extensions.split(' ')[0]}`));
  expect(new Set(read.map(({ name }) => name)).size).toBeGreaterThanOrEqual(30);
  const sampled = SAMPLES.map(({ name }) => languageFor(name));
  expect(LANGUAGES.filter((row) => 'symbols' in row && !sampled.includes(row))).toEqual([]);
});

it.each([
  ['cart.dart', 'total', [5, 8], 'int total()'],
  ['Cart.hs', 'total', [7, 9], 'total :: Cart -> Int'],
  ['Cart.kt', 'limit', [17, 17], 'val limit'],
  ['Cart.vue', 'total', [9, 9], 'function total(): number'],
])('%s gives the lines and the signature of %s', async (file, name, lines, signature) => {
  const symbols = await extractSymbols(file, sample(file));
  expect(symbols.find((symbol) => symbol.name === name)).toMatchObject({ path: file, lines, signature });
});

it.each([
  ['a.sql', 'DO $$ BEGIN PERFORM f(1); END $$; -- sad :(\nGO\nDECLARE @a TABLE (b int) OPTION (FAST 1);\n'],
  ['header.html', '<html><body><div class="page">\n'],
  ['page.html', '<html><script>const a = {{ a|tojson }};</script></html>\n'],
  ['page.html', '<html><ul><li>a<li>b</ul><textarea><b></textarea><!-- <i> --></html>\n'],
  ['A.vue', '<template lang="pug">\np a <b\n</template>\n'],
  ['A.vue', '<template><Link><Input>a</Input></Link></template>\n<docs>\nUse <A>.\n</docs>\n'],
])('%s is sound: %j', async (name, text) => {
  expect(await newSyntaxFault(name, null, text)).toBeUndefined();
});

it.each([
  ['page.html', '<html>\n<div>\n<span></div></html>\n', 3, '<span> is never closed'],
  ['A.vue', '<template><p/></template>\n<script>\nlet a: number;\n</script>\n', 3, 'Unexpected token'],
  ['A.svelte', '<p>\n{#if a}\n</p>\n', 2, '{#if} is never closed'],
])('%s is broken: %j', async (name, text, line, reason) => {
  expect(await newSyntaxFault(name, null, text)).toEqual({ line, reason });
});
