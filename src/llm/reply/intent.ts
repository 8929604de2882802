import type { Answer } from './reading';
import { countOf, isFence } from './text';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'iu');

const DISOWNS = anyOf(
  String.raw`\bfor (example|instance|reference|illustration)\b[^.!?]*$|\b(an|this|some|one) example( \w+){0,6}\W*$|^\W*example( \w+){0,2}\W*$|\be\.g\.\W*$`,
  String.raw`\b(would|might|could|typically|usually) (look|be written|send|write|reply|emit)\b[^.!?]*$`,
  String.raw`\b(format|schema|syntax|template|protocol|call|block|action|reply|replies)s? (is|are|looks?|works?)( like| as follows| this)*\W*$`,
  String.raw`\b(do not|don['’]t|never|won['’]t|will not|not going to) (run|apply|execute|use|send|do) (this|that|it|these|the following|anything)\b`,
  String.raw`\b(already|previously) (been )?(changed|applied|made|merged|committed)\b[^.!?]*$|\b(last|previous|earlier|that) (\S+ )?commit\b[^.!?]*$`,
  String.raw`\bgit (diff|show|log)\W* (shows|printed|output)|\bhypothetical`,
  String.raw`(例如|示例|比如|por ejemplo|par exemple|zum beispiel|например|例えば)[^.。]*$`,
);
const NOTHING_TO_DO = anyOf(
  String.raw`^\W*(no (further |other |more )?(changes?|action|edits?) (is |are )?(needed|required|necessary)\W*$)`,
  String.raw`\b(just|only) an (example|illustration)|\b(do not|don['’]t) (run|apply) (this|that|it)\W*$`,
  String.raw`\b(want|like) me to (apply|run|make) (it|this|that)\b|\bshall I (apply|run) (it|this|that)\b`,
);
const RETRACTS = anyOf(
  String.raw`\b(sorry|apolog\w+|oops|my (mistake|bad)|scratch that|disregard|on second thought|correction)\b`,
  String.raw`\b(ignore|forget) (that|the (above|previous|first))|\b(that|this|above|previous|first)( \w+)?( is| was|['’]s) (wrong|incorrect|not right)`,
  String.raw`\b(this|the following)( \w+)? instead\b(?! of)|\b(corrected|revised|final|fixed) (version|answer|reply|response|json|one)\b|^\W*(wait|no,)`,
  '抱歉|更正|修正后|不对|perdón|lo siento|corrección|désolé|pardon|entschuldigung|korrektur|извините|исправлен|すみません|訂正',
);
const HESITATES = /\b(actually|alternatively|instead|better|rather|option (2|b|two))\b|^\W*or\b/im;
const CONTINUES =
  /\b(then|next|also|and|after|afterwards|finally|second|now|step)\b|然后|接着|luego|puis|dann|затем/i;
const DATA_FENCE = /^\s*[`~]+\s*(json\w*|xml|text|txt|plaintext|tool\w*)?\s*$/i;

/** The prose that leads into a piece, without the fence that opens it. */
function leadIn(before: string): string {
  const lines = before
    .slice(-600)
    .split('\n')
    .filter((line) => line.trim() && !isFence(line));
  return lines.at(-1)?.trim() ?? '';
}

/** Whether the reply only shows this answer: inside a sentence, inside other code, or as an example. */
export function isOnlyShown(
  answer: Answer,
  before: string,
  after: string,
  openFence: string | undefined,
): boolean {
  const near = before.slice(-600);
  const onLine = near
    .slice(near.lastIndexOf('\n') + 1)
    .replace(/`{3,}\w*/g, '')
    .trim();
  const inBackticks = countOf(onLine, /`/g) % 2 === 1 && onLine !== '`';
  if (answer.form === 'object') {
    const isCode = /[=(]$/.test(onLine);
    return isCode || (inBackticks && !/[:：] ?`$/.test(onLine)) || DISOWNS.test(leadIn(before));
  }
  if (inBackticks || (onLine !== '' && !/[:：.。!>\]`,]$/.test(onLine))) return true;
  const inCode =
    openFence !== undefined &&
    !DATA_FENCE.test(openFence) &&
    !isFence(near.trimEnd().split('\n').at(-1) ?? '') &&
    near.trim() !== '';
  if (inCode && answer.form !== 'patch') return true;
  const lead =
    answer.form === 'patch' ? leadIn(before.trimEnd().replace(/\n\S{1,200}(\s*```\w*)?$/, '')) : '';
  const following = after
    .slice(0, 400)
    .replace(/^\s*```/, '')
    .trim();
  const isDisclaimed =
    !/\b(fix|apply|applying|updat\w+|chang(e|ing)|here)\b/i.test(near) || !/^\W*no /i.test(following);
  return (
    DISOWNS.test(leadIn(before)) || DISOWNS.test(lead) || (isDisclaimed && NOTHING_TO_DO.test(following))
  );
}

/** What the prose between two answers says about the first. */
export function linkBetween(prose: string): 'retracts' | 'hesitates' | 'continues' | undefined {
  const words = prose
    .slice(0, 2000)
    .replace(/```\w*/g, '')
    .trim();
  if (RETRACTS.test(words)) return 'retracts';
  if (HESITATES.test(words)) return 'hesitates';
  return CONTINUES.test(words) ? 'continues' : undefined;
}
