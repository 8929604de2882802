import type { FileChange } from '../../domain/changes';
import type { MemberReport } from '../../domain/task';
import { unifiedDiff } from '../../edits/summary';

const MAX_DIFF_CHARACTERS = 12_000;

export function plannerBrief(candidates: number): string {
  return (
    'Do not edit anything yet: others will carry out this task from your notes. ' +
    `In the message, give ${candidates} different approaches, numbered, the most promising first, and then a test plan. ` +
    'Give the steps that they share as the plan. Read only if you must, and end with status done.'
  );
}

export function candidateBrief(notes: string, number: number): string {
  return `Notes on this task:\n${notes}\n\nCarry out approach ${number}. If there is none with that number, find one of your own.`;
}

export function mergeBrief(notes: string, attempts: { report: MemberReport; files: FileChange[] }[]): string {
  const described = attempts.map(({ report, files }, index) => {
    const diff = files.map(unifiedDiff).join('\n').slice(0, MAX_DIFF_CHARACTERS);
    return `Attempt ${index + 1}, which is NOT in the code above:\n${diff}\nWhy it did not pass: ${report.evidence}`;
  });
  return [
    `Notes on this task:\n${notes}`,
    ...described,
    'Combine what is right in these attempts, and avoid their failures.',
  ].join('\n\n');
}
