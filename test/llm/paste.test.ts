import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { fakeClock } from '../support/clock';
import { readText, tempFolder, writeFiles } from '../support/project';
import { setUp, textOf } from './harness';

function exchange(home = tempFolder(), options = {}) {
  const folder = path.join(home, 'my exchange');
  const written = (name) => vi.waitUntil(() => fs.existsSync(path.join(folder, name)), 20_000);
  return {
    folder,
    written,
    ...setUp([{ id: 'p', kind: 'paste', folder: 'my exchange' }], { home, ...options }),
  };
}

describe('paste through a folder', () => {
  it('numbers on from the files that are there, with no wait between', async () => {
    const home = tempFolder({ 'my exchange/9.prompt.txt': 'old', 'my exchange/9.reply.txt': 'old' });
    const { ask, folder, written, waits } = exchange(home);
    for (const number of [10, 11]) {
      const outcome = ask(`prompt ${number}`);
      await written(`${number}.prompt.txt`);
      expect(readText(folder, `${number}.prompt.txt`)).toBe(`prompt ${number}`);
      writeFiles(folder, { [`${number}.reply.txt`]: `reply ${number}` });
      expect(textOf(await outcome)).toBe(`reply ${number}`);
    }
    expect(waits.map(({ kind }) => kind)).toEqual(['model', 'model']);
  });

  it.each(['utf8', 'utf16le'])('reads a reply saved as %s with a BOM and CRLF', async (encoding) => {
    const home = tempFolder({ 'my exchange/1.reply.txt': Buffer.from('\uFEFFné\r\nok', encoding) });
    expect(textOf(await exchange(home).ask())).toBe('né\nok');
  });

  it('waits for a reply that is still being written', async () => {
    const clock = fakeClock();
    const { ask, folder, written } = exchange(tempFolder(), { clock });
    let outcome: unknown;
    void ask().then((result) => (outcome = result));
    await written('1.prompt.txt');
    for (const text of ['', '{"message":', '{"message":"hi"}']) {
      writeFiles(folder, { '1.reply.txt': text });
      for (let polls = 0; polls < 5; polls++) {
        // The other sleeper is the time limit.
        await vi.waitUntil(() => outcome || clock.sleeping() === 2, { timeout: 20_000, interval: 2 });
        clock.advance(150);
      }
    }
    expect(textOf(outcome)).toBe('{"message":"hi"}');
  });

  it('gives each of several tasks its own files, kept out of git', async () => {
    const { ask, folder, written } = exchange();
    const outcomes = ['a', 'b', 'c'].map((taskId) => ask(taskId, { taskId }));
    for (const number of [3, 1, 2]) {
      await written(`${number}.prompt.txt`);
      writeFiles(folder, { [`${number}.reply.txt`]: `for ${readText(folder, `${number}.prompt.txt`)}` });
    }
    expect((await Promise.all(outcomes)).map(textOf)).toEqual(['for a', 'for b', 'for c']);
    expect(readText(folder, '.gitignore')).toBe('*\n');
  });

  it('picks up an unanswered exchange after a restart, and then its unread reply', async () => {
    const home = tempFolder();
    const { folder } = exchange(home);
    for (const prompt of ['first', 'newer']) {
      const stop = new AbortController();
      const outcome = exchange(home).ask(prompt, { signal: stop.signal });
      await vi.waitFor(() => expect(readText(folder, '1.prompt.txt')).toBe(prompt), 20_000);
      stop.abort(new Error('Stopped'));
      await expect(outcome).rejects.toThrow('Stopped');
    }
    writeFiles(folder, { '1.reply.txt': 'mine', '2.reply.txt': 'theirs' });
    expect(textOf(await exchange(home).ask('q', { taskId: 'other' }))).toBe('theirs');
    expect(textOf(await exchange(home).ask('newer'))).toBe('mine');
  });

  it('does not take the reply to an earlier prompt for the reply to a changed one', async () => {
    const home = tempFolder({
      'my exchange/.1.pending': 'task',
      'my exchange/1.prompt.txt': 'Delete the cache',
      'my exchange/1.reply.txt': 'deleting it',
    });
    const { ask, folder, written } = exchange(home);
    const outcome = ask('Keep the cache');
    await written('2.prompt.txt');
    writeFiles(folder, { '2.reply.txt': 'keeping it' });
    expect(textOf(await outcome)).toBe('keeping it');
    expect(fs.readdirSync(folder).sort()).toEqual([
      '1.prompt.txt',
      '1.reply.txt',
      '2.prompt.txt',
      '2.reply.txt',
    ]);
  });

  it('says so when the folder cannot be used', async () => {
    const { ask } = exchange(tempFolder({ 'my exchange': 'a file' }));
    expect((await ask()).failure.message).toMatch(/cannot use the folder.*my exchange/);
  });
});

describe('paste without a folder', () => {
  const providers = [{ id: 'p', kind: 'paste' }];

  it('goes through the panel', async () => {
    const { ask } = setUp(providers, { access: { paste: async (taskId, prompt) => `${taskId}: ${prompt}` } });
    expect(textOf(await ask('q'))).toBe('task: q');
  });

  it('asks for one where there is no panel', async () => {
    expect((await setUp(providers).ask()).failure.message).toMatch(/needs a folder/);
  });
});
