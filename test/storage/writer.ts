// Usage: writer.ts FOLDER NAME   Saves ten tasks; as "holder", takes the list's lock and one task, and stays.
import path from 'node:path';
import { newTask } from '../../src/domain/task';
import { withLock } from '../../src/platform/lock';
import { claim } from '../../src/storage/ownership';
import { openProjectDatabase } from '../../src/storage/project-database';
import { TaskStore } from '../../src/storage/task-store';

const [folder = '', name = ''] = process.argv.slice(2);
const store = new TaskStore(path.join(folder, 'tasks'), openProjectDatabase(folder).tasks);

async function write() {
  for (let index = 0; index < 10; index++) {
    const task = newTask(`${name}-${index}`, folder, index);
    await store.save(task);
    await store.updateListing(task);
  }
  process.exit();
}

async function hold() {
  const task = newTask(name, folder, 0);
  await claim(store.folderOf(name));
  await store.updateListing(task);
  await store.save({ ...task, phase: { kind: 'preparing' } });
  await withLock(path.join(folder, 'project.db'), () => new Promise(() => process.send?.('holding')));
}

process.on('message', name === 'holder' ? hold : write).send?.('ready');
