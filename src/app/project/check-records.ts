import type { ProjectDatabase } from '../../storage/project-database';
import { asTestCommand } from '../../verify/checks/commands';
import type { CheckRecords } from '../../verify/ports';
import type { ProjectServices } from './project';

const KNOWN = 'known';
const MAX_HABITS = 200;

export function checkRecords(database: ProjectDatabase, folder: string): CheckRecords {
  return {
    knownFailures: async () => (await database.knownFailures.get(KNOWN)) ?? [],
    async markKnown(failures) {
      await database.knownFailures.update(KNOWN, (stored = []) => [...new Set([...stored, ...failures])]);
    },
    habits: async () => (await database.checks.get(folder))?.habits ?? {},
    async noteHabit(key, habit) {
      await database.checks.update(folder, (stored) => ({
        ...stored,
        habits: Object.fromEntries([
          ...Object.entries(stored?.habits ?? {}).slice(-MAX_HABITS),
          [key, habit],
        ]),
      }));
    },
    learned: async () => (await database.checks.get(folder))?.learned,
    async learn(learned) {
      await database.checks.update(folder, (stored) => ({ habits: {}, ...stored, learned }));
    },
  };
}

/** A command that runs the tests is kept, for where no check is found. One that holds a secret is not. */
export async function learnFromUser(
  { database, folder, redactor }: Pick<ProjectServices, 'database' | 'folder' | 'redactor'>,
  given: string,
): Promise<void> {
  const command = asTestCommand(given);
  if (command && (await redactor.mask(command)) === command)
    await checkRecords(database, folder).learn(command);
}
