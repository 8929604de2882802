import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readText } from '../../support/project';
import { repository } from './support';

const SLOTS = 4;
const FILES = 2;

/** A file is slots between fixed lines. The task writes in the even slots and the user in the odd ones. */
const render = (file, slots) =>
  slots.map((slot, index) => `${slot.map((line) => `${line}\n`).join('')}end ${file}.${index}\n`).join('');

const action = fc.record({
  kind: fc.constantFrom('task', 'task', 'task', 'user', 'user', 'stage', 'move', 'commit', 'user commits'),
  file: fc.nat(FILES - 1),
  slot: fc.nat(SLOTS / 2 - 1),
  at: fc.nat(2),
  removed: fc.nat(2),
  added: fc.nat(2),
});

test("a commit holds exactly the task's lines, and the user keeps theirs", async () => {
  const scenario = async (actions, lineEnd) => {
    const files = Array.from({ length: FILES }, (_, id) => {
      const slots = Array.from({ length: SLOTS }, (_, slot) => [`old ${id}.${slot}a`, `old ${id}.${slot}b`]);
      return { id, name: `file${id}`, disk: slots, head: slots, staged: slots };
    });
    const textOf = (file, slots) => render(file.id, slots).replaceAll('\n', lineEnd);
    const { task, user, git, plan, commit, show, folder } = repository(
      Object.fromEntries(files.map((file) => [file.name, textOf(file, file.disk)])),
    );
    const withTasks = (file, slots) => slots.map((slot, index) => (index % 2 ? slot : file.disk[index]));

    async function commitAndCheck() {
      expect((await plan()).inseparable).toEqual([]);
      await commit();
      for (const file of files) {
        Object.assign(file, { head: withTasks(file, file.head), staged: withTasks(file, file.staged) });
        expect([show(`HEAD:${file.name}`), show(`:${file.name}`), readText(folder, file.name)]).toEqual(
          [file.head, file.staged, file.disk].map((slots) => textOf(file, slots)),
        );
      }
      const names = files.map(({ name }) => `${name}\n`).join('');
      expect([git('ls-tree', '--name-only', 'HEAD'), git('ls-files')]).toEqual([names, names]);
    }

    for (const [step, { kind, file: id, slot, at, removed, added }] of actions.entries()) {
      const file = files[id];
      if (kind === 'commit') await commitAndCheck();
      else if (kind === 'move') {
        const name = `file${id}.${step}`;
        if (slot) task.move(file.name, name);
        else {
          task.write(file.name, null);
          task.write(name, textOf(file, file.disk));
        }
        file.name = name;
      } else if (kind === 'stage') {
        git('add', '-A');
        for (const each of files) each.staged = each.disk;
      } else if (kind === 'user commits') {
        git('commit', '-q', '--allow-empty', '-m', 'Mine');
        for (const each of files) each.head = each.staged;
      } else {
        const index = 2 * slot + (kind === 'user' ? 1 : 0);
        const written = Array.from({ length: added }, (_, line) => `${kind} ${step}.${line}`);
        file.disk = file.disk.with(index, file.disk[index].toSpliced(at, removed, ...written));
        (kind === 'user' ? user : task).write(file.name, textOf(file, file.disk));
      }
    }
    await commitAndCheck();
  };
  await fc.assert(
    fc.asyncProperty(
      fc.array(action, { minLength: 4, maxLength: 16, size: 'max' }),
      fc.constantFrom('\n', '\r\n'),
      scenario,
    ),
    { seed: 1, numRuns: 20 },
  );
}, 180_000);
