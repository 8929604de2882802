import type { FileChange } from '../../domain/changes';
import type { Redactor } from '../../domain/policy';
import { isSecretFile } from '../../domain/secret-files';
import { unifiedDiff } from '../../edits/summary';

/** Masked file by file, since the part of a secret that a hunk shows would not be recognised. */
export async function maskedDiff(redactor: Redactor, files: FileChange[]): Promise<string> {
  const mask = async (text: string | null) => text && (await redactor.mask(text));
  const diffs: string[] = [];
  for (const file of files.filter(({ path }) => !isSecretFile(path)))
    diffs.push(unifiedDiff({ ...file, before: await mask(file.before), after: await mask(file.after) }));
  return diffs.join('');
}
