import { FreeCodeError } from '../../domain/errors';
import type { Memory } from '../../domain/memory';
import type { Task } from '../../domain/task';

/** What a task learns in a sandbox stays with the task until its work lands. */
export function holdingMemory(memory: Memory, task: Task): Memory {
  const refuse = () =>
    Promise.reject(new FreeCodeError('usage', "The project's facts cannot be changed from a sandbox."));
  return {
    search: (query) => memory.search(query),
    conflicts: () => memory.conflicts(),
    async add(fact) {
      task.heldFacts = [...task.heldFacts.filter(({ text }) => text !== fact.text), fact];
      return { ...fact, id: "a fact to keep once the sandbox's work is applied", date: '', files: {} };
    },
    change: refuse,
    remove: refuse,
  };
}
