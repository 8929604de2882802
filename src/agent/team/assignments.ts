import type { MemberReport } from '../../domain/task';

const MAX_DIFF_CHARACTERS = 12_000;

export function plannerAssignment(candidates: number): string {
  return (
    'You are the planner, so send no edits or commands, whatever the other rules say: others will carry out this task from your notes. ' +
    `In the message, give ${candidates} different approaches, numbered, the most promising first, and then a test plan. ` +
    'Give the steps that they share as the plan. Read only if you must, and end with status done.'
  );
}

export function candidateAssignment(notes: string, number: number): string {
  return `Notes on this task:\n${notes}\n\nCarry out approach ${number}. If there is none with that number, find one of your own.`;
}

export function mergeAssignment(notes: string, attempts: { report: MemberReport; diff: string }[]): string {
  const described = attempts.map(({ report, diff }, index) => {
    return `Attempt ${index + 1}, which is NOT in the code above:\n${diff.slice(0, MAX_DIFF_CHARACTERS)}\nWhy it did not pass: ${report.evidence}`;
  });
  return [
    `Notes on this task:\n${notes}`,
    ...described,
    'Combine what is right in these attempts, and avoid their failures.',
  ].join('\n\n');
}
