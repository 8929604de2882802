import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { thirdPartyNotices } from '../../scripts/notices.mjs';
import { readmeForVsix } from '../../scripts/readme.mjs';
import { findEditor } from '../../scripts/tools.mjs';
import { tempFolder } from '../support/project';

it.each([
  ['node-html-parser/dist/index.mjs', /^css-select .*\n\nCopyright \(c\) Felix Böhm/m],
  ['@secretlint/secretlint-rule-preset-recommend/module/index.js', /^lodash.uniq .*\n\nCopyright jQuery/m],
  ['@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm', /Copyright \(c\) 2016 Rob Rix/],
])('gives notice of all that is in %s', async (file, notice) => {
  expect(await thirdPartyNotices([`node_modules/${file}`])).toMatch(notice);
});

it.each([
  ['bare', { LICENSE: '\n', code: '' }],
  ['hidden', { LICENSE: 'Terms', code: '//#region node_modules/hidden/index.js\n' }],
])('refuses to bundle a %s package, which has no licence text', async (name, { LICENSE, code }) => {
  const folder = tempFolder({
    'node_modules/bare/package.json': '{"name":"bare"}',
    'node_modules/bare/LICENSE': LICENSE,
    'node_modules/bare/index.js': code,
  });
  const file = `${folder.replaceAll(path.sep, '/')}/node_modules/bare/index.js`;
  await expect(thirdPartyNotices([file])).rejects.toThrow(`${name} is bundled without a licence text`);
});

it("leaves only links to the web in the extension's readme", () => {
  const readme =
    '![A diff](docs/a.png)\n\nSee [Tasks](docs/tasks.md#teams) and [Node](https://nodejs.org).\n';
  expect(readmeForVsix(readme).split('\n')[0]).toBe(
    'See Tasks (`docs/tasks.md`) and [Node](https://nodejs.org).',
  );
});

it.each(['code-insiders', 'cursor', 'windsurf'])('npm start finds %s', (editor) => {
  const folder = tempFolder({ [editor]: '', [`${editor}.cmd`]: '' });
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(findEditor()).toContain(path.join(folder, editor));
});

it.runIf(process.env.FREECODE_VSIX)('the VSIX stays within 12 MB', () => {
  expect(fs.statSync(process.env.FREECODE_VSIX).size).toBeLessThan(12_000_000);
});

it("keeps the tokenizer, which takes 30 MB, in the index's worker alone", () => {
  const dist = path.resolve(__dirname, '../../dist');
  const bundles = fs
    .readdirSync(dist, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.m?js$/.test(name));
  const holding = bundles.filter((name) =>
    fs.readFileSync(path.join(dist, name), 'utf8').includes('cl100k_base'),
  );
  expect(holding).toEqual(['context-worker.js']);
});
