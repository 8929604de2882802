import { z } from 'zod';
import { writePrivateFile } from '../platform/private-files';
import { readStoredJson, toStoredJson } from '../platform/stored-json';

const schema = z.object({ excluded: z.array(z.string()) });

/** What the user has excluded before there was a task to store it with. */
export async function readNextExclusions(file: string): Promise<string[]> {
  const damaged = `${file} is damaged. Check in the meter which files are excluded.`;
  return (await readStoredJson(file, schema, damaged))?.excluded ?? [];
}

export const saveNextExclusions = (file: string, excluded: string[]): Promise<void> =>
  writePrivateFile(file, toStoredJson({ excluded }));
