import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeScratch } from '../../src/edits/scratch/scratch';
import { initRepository, readText, tempFolder } from '../support/project';
import { snapshot } from './support';

async function copyOf(folder) {
  const scratch = await makeScratch(folder, { signal: new AbortController().signal });
  onTestFinished(() => scratch.dispose());
  const version = (name, text) => ({
    path: name,
    absolute: path.join(folder, name),
    version: text && { bytes: Buffer.from(text) },
  });
  return { scratch, version, copy: scratch.placeOf(folder) };
}

test("a workspace's own packages lead into the copy, and the project stays as it is", async () => {
  const folder = tempFolder({
    '.gitignore': 'node_modules\ndist\n',
    'packages/lib/index.js': 'module.exports = "new";',
    'packages/lib/added.js': '',
    'packages/app/main.js':
      'console.log(require("@own/lib"), require("outside"), require("../../dist/made"));',
    'node_modules/outside/index.js': 'module.exports = "installed";',
    'node_modules/@own/.keep': '',
    'dist/made.js': 'module.exports = "built";',
  });
  fs.symlinkSync(path.join(folder, 'packages/lib'), path.join(folder, 'node_modules/@own/lib'), 'junction');
  const before = snapshot(folder);
  const { scratch, version, copy } = await copyOf(folder);
  const output = () =>
    execFileSync(process.execPath, ['packages/app/main.js'], { cwd: copy, encoding: 'utf8' }).trim();
  await scratch.show([
    version('packages/lib/index.js', 'module.exports = "old";'),
    version('packages/lib/added.js', null),
  ]);
  expect([output(), fs.existsSync(path.join(copy, 'packages/lib/added.js'))]).toEqual([
    'old installed built',
    false,
  ]);
  await scratch.show([]);
  expect(output()).toBe('new installed built');
  fs.writeFileSync(path.join(copy, 'dist/made.js'), 'rebuilt');
  await expect(scratch.show([version('node_modules/outside/index.js', 'old')])).rejects.toThrow(
    'installed package',
  );
  await scratch.dispose();
  expect([snapshot(folder), fs.existsSync(copy)]).toEqual([before, false]);
});

test('a folder of a repository has its neighbours, and no build folder that names the real one', async () => {
  const top = initRepository(
    tempFolder({
      'shared.txt': 'yes',
      'app/a.c': '',
      'app/build/CMakeCache.txt': '',
      'app/build/Makefile': '',
    }),
  );
  const { copy } = await copyOf(path.join(top, 'app'));
  expect([readText(copy, '../shared.txt'), fs.existsSync(path.join(copy, 'build/Makefile'))]).toEqual([
    'yes',
    false,
  ]);
});
