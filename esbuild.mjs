// Usage: node esbuild.mjs [TARGET...]   With no target, builds everything into dist/.
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { thirdPartyNotices } from './scripts/notices.mjs';

const GRAMMARS = 'bash typescript tsx javascript python go rust java c-sharp cpp ruby php'.split(' ');
const TREE_SITTER = 'node_modules/@vscode/tree-sitter-wasm/wasm';
const ASSETS = [
  'node_modules/sql.js/dist/sql-wasm.wasm',
  `${TREE_SITTER}/tree-sitter.wasm`,
  ...GRAMMARS.map((grammar) => `${TREE_SITTER}/tree-sitter-${grammar}.wasm`),
];

const node = {
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // zod reads `navigator` as it loads, which the extension host reports as an error.
  define: { navigator: 'undefined' },
};

const BUNDLES = {
  extension: { ...node, entryPoints: ['src/vscode/extension.ts'] },
  host: { ...node, entryPoints: ['src/vscode/host.ts'] },
  cli: { ...node, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  'context-worker': { ...node, entryPoints: ['src/context/worker.ts'] },
  webview: {
    platform: 'browser',
    target: 'es2022',
    entryPoints: ['webview/main.tsx'],
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  },
};

// Atomic, so that a running editor or test never loads half a bundle.
const publish = (file, contents) =>
  writeFileAtomic(file, contents, { fsync: false, mode: file.endsWith('cli.js') ? 0o755 : 0o644 });

async function bundle(name) {
  const { outputFiles, metafile } = await build({
    ...BUNDLES[name],
    outfile: `dist/${name}.js`,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    legalComments: 'none',
    logLevel: 'warning',
  });
  for (const output of outputFiles) await publish(output.path, Buffer.from(output.contents));
  return Object.keys(metafile.inputs);
}

async function copyAssets() {
  for (const asset of ASSETS) await publish(path.join('dist', path.basename(asset)), await readFile(asset));
  return ASSETS;
}

const named = process.argv.slice(2);
const targets = named.length > 0 ? named : ['assets', ...Object.keys(BUNDLES)];
await mkdir('dist', { recursive: true });
const inputs = await Promise.all(
  targets.map((target) => (target === 'assets' ? copyAssets() : bundle(target))),
);
if (named.length === 0) await publish('dist/THIRD-PARTY-NOTICES.txt', await thirdPartyNotices(inputs.flat()));
