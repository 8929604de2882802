import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { fixIfShown, GOAL } from '../support/date-range';
import { tempFolder } from '../support/project';
import { scenario } from '../support/scenario';

const npm = (cwd, ...args) =>
  execFileSync('npm', args, { cwd, encoding: 'utf8', shell: process.platform === 'win32' });

it('packs a CLI that runs a task outside the checkout', { timeout: 180_000 }, async () => {
  const folder = tempFolder({ 'package.json': '{}' });
  const packed = npm(
    path.resolve(__dirname, '../..'),
    'pack',
    '--ignore-scripts',
    '--json',
    '--pack-destination',
    folder,
  );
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
