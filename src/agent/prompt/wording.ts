import type { CheckRun } from '../../domain/checks';
import type { Job } from '../../domain/commands';
import { listOf } from '../../domain/phrases';

// Every sentence that the agent says to the model about what has happened.

/** For the next prompt alone. */
export const TOLD = {
  cutOff: (where: string | undefined, kept: number) =>
    `Your reply was cut off ${where ?? 'before its end'}. Its ${kept} complete actions were kept. ` +
    'Go on from there and do not repeat them. Write a large file in parts, with append.',
  cutOffPlain:
    'Your reply was too long, and was cut off. Return only the whole functions that still have to change.',
  mended: (paths: string[], by: string) => `FreeCode mended your lines in ${listOf(paths)} (${by}).`,
  dryRun: (reply: string) =>
    `This reply of yours was a dry run, and none of it was carried out. Send its actions again if you are asked to make them:\n${reply}`,
  leftOut: (why: string) => `An action was left out: ${why}`,
  setAside: (actions: string[]) =>
    `Not carried out, as an example, a draft, or what followed a result or an answer that you made up: ${listOf(actions)}.`,
  undoesItself: (actions: string[]) =>
    `Your reply overwrote or deleted a file that it had just changed, so only its first change was made. Not carried out: ${listOf(actions)}. Send what is still needed, if anything.`,
  unplaced: (path: string) =>
    `The code for ${path} has no certain place in that file. Send one version of the whole file, or of whole functions.`,
  announces: 'Your last reply announced a step and stopped, so nothing happened. Take that step now.',
  'ignores-format':
    'Nothing in your last reply could be carried out, so no file has changed. Send the change in the format given below.',
  unchanged: 'Your last reply repeated the code as it is, so the task is not done. Change the code.',
  leftovers: 'Look at the places that were not changed. Edit those that need it, or say done.',
  skipped: (title: string) => `Skipped, because a step before it did not succeed: ${title}`,
  skippedAfterRejection: (title: string) => `Skipped, because the user rejected a step before it: ${title}`,
  callDenied: (title: string, reason: string) => `Not carried out: ${title}\n${reason}`,
  changeDenied: (path: string, reason: string) => `Your change to ${path} was denied: ${reason}`,
  changeFailed: (path: string, detail: string) => `Your change to ${path} failed: ${detail}`,
  setNotWritten: (held: string[]) =>
    'That change set was not written. Send all the edits for each failed file again.' +
    (held.length > 0
      ? ` Your changes to ${listOf(held)} are kept and will be written with your next edits: do not repeat them.`
      : ''),
  written: (paths: string[]) => `Your changes to ${listOf(paths)} were written.`,
  merged: (path: string) => `${path} was merged with other edits that were made meanwhile.`,
  conflict: (paths: string[]) => `${listOf(paths)} changed in the same place since the edit was proposed.`,
  nothingWritten: (paths: string[], problem: string) =>
    `None of your changes to ${listOf(paths)} were written: ${problem}`,
  newProblems: (lines: string[], provisional: boolean) =>
    `New problems since your edits${provisional ? ' (provisional: the plan is not finished)' : ''}:\n${lines.join('\n')}`,
  commandChanged: (paths: string[]) => `That changed ${listOf(paths)}.`,
  shownAbove: (label: string) => `${label}: it is shown with the code above.`,
  unknownOutcome: (title: string) =>
    `FreeCode was closed while this was running, so its outcome is unknown. It was not run again: ${title}`,
  endedInBackground: (command: string, exitCode: number | undefined, digest: string) =>
    `In the background, \`${command}\` ${exitCode === undefined ? 'was stopped' : `exited with code ${exitCode}`}.\n${digest}`,
  jobs: (jobs: Job[]) =>
    jobs.length > 0
      ? `Running in the background now: ${listOf(jobs.map(({ command, url }) => `\`${command}\`${url ? ` at ${url}` : ''}`))}.`
      : 'Nothing runs in the background now.',
  pageToCome: '(The page is loaded when this is sent.)',
  pageNotRunning: '(The app is not running, and was not allowed to start.)',
  checkRan: (command: string, { outcome, digest }: CheckRun) =>
    `\`${command}\`: ${outcome}.${outcome === 'passed' ? '' : `\n${digest}`}`,
  failsBefore: ({ check, digest }: CheckRun) => `\`${check.command}\` fails before any change:\n${digest}`,
  failsForNow: ({ check, digest }: CheckRun) =>
    `\`${check.command}\` fails for now (provisional: your plan is not finished):\n${digest}`,
  abandoned: (why: string, interrupted: string | undefined, left: string[]) =>
    [
      why,
      interrupted && `Interrupted, with an unknown outcome: ${interrupted}.`,
      left.length > 0 && `Not carried out: ${left.join('; ')}`,
    ]
      .filter(Boolean)
      .join(' '),
  othersChanged: (paths: string[]) => `Changed by someone else since your last reply: ${listOf(paths)}.`,
  branchChanged: (from: string, to: string) => `The git branch changed from ${from} to ${to}.`,
  editRevised: (path: string) =>
    `The user changed your edit to ${path} before accepting it. Keep their version.`,
  commandRevised: (from: string, to: string) => `The user changed the command \`${from}\` to \`${to}\`.`,
  changesRejected: (paths: string[]) => `The user rejected your changes to ${listOf(paths)}.`,
  callRejected: (title: string) => `The user rejected: ${title}`,
  typedText: (diff: string) =>
    `The user had typed their own version of your edit. It is not written, so carry their text into your next edit:\n${diff}`,
  typedTextWritten: (paths: string[]) => `The user wrote their own version of ${listOf(paths)}.`,
  undid: (paths: string[]) => `The user undid your changes to ${listOf(paths)}.`,
  redid: (paths: string[]) => `The user brought back your changes to ${listOf(paths)}.`,
  proofDropped: 'Your changes in answer to the request for a proof gave none, and were taken back.',
  sandboxDiscarded: 'The user discarded the sandbox, and with it your changes that they had not applied.',
  teamResultWaits: (diff: string) =>
    `This work waits for the user's approval, and is NOT in the code above. Do not send it again:\n${diff}`,
};

/** Why the rest of a plan is given up. */
export const GIVEN_UP = {
  rejected: 'The user rejected your plan.',
  mendsRejected: "The user rejected FreeCode's own mends to your change.",
  stopped: 'The user stopped the task.',
  wroteMeanwhile: 'The user wrote meanwhile.',
  wroteInsteadOfApproving: 'The user wrote instead of approving your plan.',
  wroteInsteadOfResuming: 'The user wrote instead of resuming.',
};

/** Lines of "Done so far". */
export const DONE = {
  changed: (paths: string[]) => `Changed ${listOf(paths)}`,
  changeFailed: (path: string, why: string) => `A change to ${path} failed (${why})`,
  called: (label: string, ok: boolean) => `${label}${ok ? '' : ' (failed)'}`,
  checkRan: (command: string, outcome: string) => `Ran \`${command}\`: ${outcome}`,
  checksFailed: (failures: string[]) => `Checks failed: ${listOf(failures, 3)}`,
  unknownOutcome: (title: string) => `Outcome unknown: ${title}`,
  finished: (message: number, reason: string) => `Finished message ${message}. ${reason}`,
  changesRejected: (paths: string[]) => `The user rejected changes to ${listOf(paths)}`,
  undid: (paths: string[]) => `The user undid the changes to ${listOf(paths)}`,
  redid: (paths: string[]) => `The user brought back the changes to ${listOf(paths)}`,
  sandboxApplied: "The user applied the sandbox's changes to the project",
};

/** Why a piece of code is in the prompt. */
export const IN_VIEW = {
  asked: 'the model asked for it',
  editFailed: 'an edit to it failed',
  conflict: 'an edit to it met a conflict',
  leftOver: 'a rename or replacement left it open',
  mentioned: 'mentioned by the user',
};
