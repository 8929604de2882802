import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { fixIfShown, GOAL } from '../support/date-range';
import { initRepository, tempFolder } from '../support/project';
import { scenario } from '../support/scenario';

const npm = (cwd, ...args) =>
  execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });

const ROOT = path.resolve(__dirname, '../..');

it('packs a CLI that runs a task outside the checkout', { timeout: 180_000 }, async () => {
  const folder = tempFolder({ 'package.json': '{}' });
  const packed = npm(ROOT, 'pack', '--ignore-scripts', '--json', '--pack-destination', folder);
  const [{ filename, files }] = Object.values<{ filename; files }>(JSON.parse(packed));
  expect(
    files.map((file) => file.path).filter((name) => /^(src|test)\/|host\.js|webview/.test(name)),
  ).toEqual([]);

  npm(folder, 'install', '--offline', `./${filename}`);
  const installed = path.join(folder, 'node_modules/freecode/dist');
  expect(fs.readFileSync(path.join(installed, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toContain('sql.js');
  const { start } = await scenario({ replies: [fixIfShown] });
  const { result } = await start(['exec', GOAL, '--yes', '--json'], { cli: path.join(installed, 'cli.js') })
    .finished;
  expect(result).toMatchObject({ status: 'done', verified: true, requests: 1 });
});

it('is built and stays installed when npm takes it globally from a git address', { timeout: 180_000 }, () => {
  const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
  const { name, version, bin, scripts } = JSON.parse(read('package.json'));
  // The real scripts, around a build that has one small dependency.
  const clone = tempFolder({
    'package.json': JSON.stringify({ name, version, bin, scripts, devDependencies: { tool: 'file:tool' } }),
    'tool/package.json': '{"name":"tool","version":"1.0.0"}',
    'tool/index.js': "module.exports = 'built';",
    'esbuild.mjs':
      "import fs from 'fs'; import text from 'tool'; fs.mkdirSync('dist', { recursive: true }); fs.writeFileSync('dist/cli.js', text);",
    ...Object.fromEntries(
      ['.npmignore', 'scripts/prepare.mjs', 'scripts/tools.mjs'].map((file) => [file, read(file)]),
    ),
  });
  npm(clone, 'install', '--offline', '--package-lock-only', '--ignore-scripts');
  initRepository(clone);
  const prefix = tempFolder();
  npm(prefix, 'install', '--offline', '--global', '--prefix', prefix, `git+${pathToFileURL(clone)}`);
  const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  expect(fs.readFileSync(path.join(installed, 'dist/cli.js'), 'utf8')).toBe('built');
});
