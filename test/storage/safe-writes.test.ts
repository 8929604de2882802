import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { appendPrivateLines } from '../../src/platform/private-files';
import { writeAtomically } from '../../src/platform/safe-writes';
import { readText, tempFolder } from '../support/project';

vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, rename: vi.fn(real.rename) };
});
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));
afterEach(() => vi.mocked(rename).mockReset());

const failure = (code) => Object.assign(new Error(code), { code });
const contents = (folder) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, readText(folder, name)]));

test('a rename that is refused for a moment is tried again, from a draft that recovery knows', async () => {
  const folder = tempFolder({ a: 'old' });
  for (const code of ['EPERM', 'EBUSY', 'EACCES']) vi.mocked(rename).mockRejectedValueOnce(failure(code));
  await writeAtomically(path.join(folder, 'a'), 'new');
  expect(contents(folder)).toEqual({ a: 'new' });
  expect(path.basename(vi.mocked(rename).mock.lastCall[0])).toMatch(/^a\.\d{5,10}$/);
});

test.each([
  ['EPERM', 10],
  ['EIO', 1],
])('a rename that keeps failing with %s leaves the file as it was', async (code, attempts) => {
  const folder = tempFolder({ a: 'old' });
  vi.mocked(rename).mockRejectedValue(failure(code));
  await expect(writeAtomically(path.join(folder, 'a'), 'new')).rejects.toMatchObject({ code });
  expect(rename).toHaveBeenCalledTimes(attempts);
  expect(contents(folder)).toEqual({ a: 'old' });
});

test('the last of several writes stands, even if an earlier one is slow or fails', async () => {
  const folder = tempFolder();
  vi.mocked(rename).mockRejectedValueOnce(failure('EIO'));
  const texts = ['fails', 'slow'.repeat(2_000_000), 'last'];
  await Promise.allSettled(texts.map((text) => writeAtomically(path.join(folder, 'a'), text)));
  expect(contents(folder)).toEqual({ a: 'last' });
});

test('a torn line does not swallow the next', async () => {
  const folder = tempFolder({ log: 'one\ntw' });
  for (const line of ['three', 'four']) await appendPrivateLines(path.join(folder, 'log'), [line]);
  expect(readText(folder, 'log')).toBe('one\ntw\nthree\nfour\n');
});

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  test('a link is followed, and the mode stays unless one is given', async () => {
    const folder = tempFolder({ a: 'old' });
    const [file, link] = [path.join(folder, 'a'), path.join(folder, 'link')];
    fs.chmodSync(file, 0o775);
    fs.symlinkSync(file, link);
    await writeAtomically(link, 'new');
    expect([readText(folder, 'a'), fs.statSync(file).mode & 0o777]).toEqual(['new', 0o775]);
    await writeAtomically(link, 'newer', 0o600);
    expect([fs.readlinkSync(link), fs.statSync(file).mode & 0o777]).toEqual([file, 0o600]);
  });

  // A limit on file size cuts a write short as a full disk does, and needs no root.
  test('a write that is cut short fails, and leaves stored, project and hard-linked files whole', () => {
    const folder = tempFolder({ stored: 'good', project: 'good', linked: 'good' });
    fs.linkSync(path.join(folder, 'linked'), path.join(folder, 'twin'));
    const source = (name) => JSON.stringify(path.join(__dirname, '../../src/platform', name));
    const script = `
      const { writePrivateFile } = require(${source('private-files.ts')});
      const { nodeFileAccess: { write } } = require(${source('workspace/node-workspace.ts')});
      const savers = { stored: writePrivateFile, project: write, linked: write, fresh: write };
      for (const [name, save] of Object.entries(savers))
        save(process.argv[1] + '/' + name, Buffer.alloc(3_000_000)).catch(({ code }) => console.log(code));`;
    const node = [process.execPath, '--require', 'tsx/cjs', '-e', script, folder];
    const { stdout, stderr } = spawnSync('sh', ['-c', 'ulimit -f 2000; exec "$@"', 'sh', ...node]);
    expect(String(stdout), String(stderr)).toBe('EFBIG\n'.repeat(4));
    expect(contents(folder)).toEqual({ stored: 'good', project: 'good', linked: 'good', twin: 'good' });
  });
});
