// Builds freecode.vsix, with the licences of all that is bundled into it.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createVSIX } from '@vscode/vsce';
import { readmeForVsix } from './readme.mjs';
import { run } from './tools.mjs';

const readmePath = '.cache/readme.md';

run(process.execPath, ['esbuild.mjs']);
await mkdir('.cache', { recursive: true });
await writeFile(readmePath, readmeForVsix(await readFile('README.md', 'utf8')));
// With no repository to point them at, vsce refuses any relative link that is left.
await createVSIX({
  packagePath: 'freecode.vsix',
  readmePath,
  dependencies: false,
  allowMissingRepository: true,
});
