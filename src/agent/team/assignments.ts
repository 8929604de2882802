import type { FileChange } from '../../domain/changes';
import type { Redactor } from '../../domain/policy';
import { isSecretFile } from '../../domain/secret-files';
import type { MemberReport } from '../../domain/task';
import { unifiedDiff } from '../../edits/summary';

const MAX_DIFF_CHARACTERS = 12_000;

export function plannerBrief(candidates: number): string {
  return (
    'You are the planner, so send no edits or commands, whatever the other rules say: others will carry out this task from your notes. ' +
    `In the message, give ${candidates} different approaches, numbered, the most promising first, and then a test plan. ` +
    'Give the steps that they share as the plan. Read only if you must, and end with status done.'
  );
}

export function candidateBrief(notes: string, number: number): string {
  return `Notes on this task:\n${notes}\n\nCarry out approach ${number}. If there is none with that number, find one of your own.`;
}

/** Masked file by file, since the part of a secret that a hunk shows would not be recognised. */
export async function maskedDiff(redactor: Redactor, files: FileChange[]): Promise<string> {
  const mask = async (text: string | null) => text && (await redactor.mask(text));
  const diffs: string[] = [];
  for (const file of files.filter(({ path }) => !isSecretFile(path)))
    diffs.push(unifiedDiff({ ...file, before: await mask(file.before), after: await mask(file.after) }));
  return diffs.join('');
}

export function mergeBrief(notes: string, attempts: { report: MemberReport; diff: string }[]): string {
  const described = attempts.map(({ report, diff }, index) => {
    return `Attempt ${index + 1}, which is NOT in the code above:\n${diff.slice(0, MAX_DIFF_CHARACTERS)}\nWhy it did not pass: ${report.evidence}`;
  });
  return [
    `Notes on this task:\n${notes}`,
    ...described,
    'Combine what is right in these attempts, and avoid their failures.',
  ].join('\n\n');
}
