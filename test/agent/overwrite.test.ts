import { expect, it } from 'vitest';
import { create, NO_CHECKS, project } from '../app/harness';
import { writeFiles } from '../support/project';

it('asks before a rewrite replaces what the user saved while the model was answering', async () => {
  const { ask, task, read, folder } = await project({
    settings: NO_CHECKS,
    files: { 'notes.txt': 'one\n' },
    replies: [
      () => {
        writeFiles(folder, { 'notes.txt': 'one\nmine\n' });
        return { actions: [create('notes.txt', 'ONE\n')], status: 'done' };
      },
    ],
  });
  await ask('Put notes.txt in capitals');
  expect(read('notes.txt')).toBe('one\nmine\n');
  expect(JSON.stringify(task().approval)).toContain('has not seen');
});
