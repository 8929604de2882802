import type { ChatItem } from '../../domain/chat';
import type { Redactor } from '../../domain/policy';
import { PROVE_IT } from '../../verify/intent';
import type { OpenTask } from '../tasks/open-task';

const MAX_SUBJECT = 72;

function turnsOf(items: readonly ChatItem[]): ChatItem[][] {
  const starts = items.flatMap((item, at) => (item.kind === 'user' ? at : []));
  return starts.map((start, at) => items.slice(start, starts[at + 1]));
}

/** What the model said with each message's changes, apart from the sets in `leftOut`. An answer or a proof is no part of it. */
function accountOf({ task, chat }: OpenTask, leftOut: string[] = []): string {
  const accounts = turnsOf(chat.items()).flatMap((turn) => {
    const [asked] = turn;
    // A sandbox's changes land after its last turn has closed.
    const end = turn.findLastIndex(({ kind }) => kind === 'result');
    const changed = (end < 0 ? turn : turn.slice(0, end)).some(
      (item) => item.kind === 'changes' && item.state === 'ok' && !leftOut.includes(item.changeSetId),
    );
    const said = turn.filter((item) => item.kind === 'reply').findLast(({ text }) => text)?.text;
    return changed && said && asked?.kind === 'user' && asked.text !== PROVE_IT ? said : [];
  });
  return task.summary || accounts.join('\n\n');
}

const firstSentenceOf = (text: string) =>
  (text.trim().split(/\n|(?<=[.!?])\s/, 1)[0] ?? '').trim().replace(/\.$/, '');

/** A long sentence ends at a clause if it can, and else shows that it goes on. */
function subjectOf(sentence: string): string {
  if (sentence.length <= MAX_SUBJECT) return sentence;
  const start = sentence.slice(0, MAX_SUBJECT);
  return (
    /^.{20,}(?=[,;] )/.exec(start)?.[0] ?? `${start.replace(/[\s,;:]+\S*$/, '').slice(0, MAX_SUBJECT - 1)}…`
  );
}

/** Written from the task's own words, at no request. */
export async function commitMessageOf(open: OpenTask, redactor: Redactor): Promise<string> {
  const { named, title, messages } = open.task;
  const sentence = firstSentenceOf(await redactor.mask((!named && messages[0]) || title));
  const subject = subjectOf(sentence);
  const committed = (await open.changes.sets()).flatMap(({ id, uncommitted }) => (uncommitted ? [] : id));
  return redactor.mask(
    [subject, subject !== sentence && sentence, accountOf(open, committed)].filter(Boolean).join('\n\n'),
  );
}

/** `isPartial`: what is pushed is not all of the files that were checked. */
export async function pullRequestBodyOf(
  open: OpenTask,
  redactor: Redactor,
  isPartial: boolean,
): Promise<string> {
  const { task, verification } = open;
  const plan = task.plan.map(({ step, state }) => `- [${state === 'done' ? 'x' : ' '}] ${step}`);
  const verdict = await verification.standingVerdict();
  const caveat =
    isPartial && verdict?.proof !== 'none'
      ? '\n\nThe checks ran beside other changes to the same files, which are not in this pull request.'
      : '';
  const parts = [
    accountOf(open),
    `## Plan\n${plan.join('\n') || task.messages.map((message) => `- ${message}`).join('\n')}`,
    `## Verification\n${verdict ? verdict.reason + caveat : 'No check has run on these files as they are now.'}`,
  ];
  return redactor.mask(parts.filter(Boolean).join('\n\n'));
}
