import type { Answer } from './reading';
import { countOf, isFence } from './text';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'iu');

const DISOWNS = anyOf(
  String.raw`(?<!\()\bfor (example|instance|reference|illustration)\b[^.!?]*$|\b(an|this|some|one) example( \w+){0,6}\W*$|^\W*example( \w+){0,2}\W*$|\be\.g\.\W*$`,
  String.raw`\b(would|might|could|typically|usually) (look|be written|send|write|reply|emit)\b[^.!?]*$`,
  String.raw`\b(format|schema|syntax|template|protocol) (is|was)( as follows| this)?\W*$|\b(call|block|action|reply|replies|format)s? looks? like( this)?\W*$`,
  String.raw`\b(do not|don['’]t|never|won['’]t|will not|not going to) (run|apply|execute|use|send|do) (this|that|it|these|the following|anything)\b`,
  '(hypothetical|例如|示例|比如|por ejemplo|par exemple|zum beispiel|например|例えば)[^.。]*$',
);
const PAST_CHANGE = anyOf(
  String.raw`\b(already|previously) (been )?(changed|applied|made|merged|committed)\b[^.!?]*$`,
  String.raw`\b(last|previous|earlier|that|your) (\S+ )?commit\b[^.!?]*$|\bcommit [\da-f]{6,}[^.!?]*$`,
  String.raw`\bgit (diff|show|log)\W* (shows|printed|output)`,
);
const PROPOSES = /\b(fix(es)?|apply|applying|revert|undo|updating|changing)\b/i;
const REPORTS_RESULT = anyOf(
  String.raw`\b(tests?|command|build|search|checks?)( \w+)? (passed|failed|succeeded|returned|printed|found)\b`,
  String.raw`\b(the (file|output|results?) (contains|shows?|says)|now that I (have |['’]ve )?(seen|read|see)|I can (now )?see)\b`,
);
const NOTHING_TO_DO = /^no (further )?(changes?|action|edits?) (is |are )?(needed|required|necessary)\W*$/i;
const DISCLAIMS = anyOf(
  String.raw`\b(just|only) an (example|illustration)|\b(do not|don['’]t) (run|apply) (this|that|it)\W*$`,
  String.raw`\b(want|like) me to (apply|run|make) (it|this|that)\b|\bshall I (apply|run) (it|this|that)\b`,
);
const RETRACTS = anyOf(
  String.raw`\b(sorry|apolog\w+|oops|my (mistake|bad)|scratch that|disregard|on second thought|correction)\b`,
  String.raw`\b(ignore|forget) (that|the (above|previous|first))|\b(that|this|above|previous|first)( \w+)?( is| was|['’]s) (wrong|incorrect|not right)`,
  String.raw`\b(this|the following)( \w+)? instead\b(?! of)|\b(corrected|revised|final|fixed) (version|answer|reply|response|json|one)\b|^\W*(wait|no,|final\W*$)`,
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
  const lead = leadIn(near);
  if (answer.form === 'object') {
    const isCode = /[=(]$/.test(onLine) && !/^(const |let )?(response|reply|result|output) ?=$/.test(onLine);
    return isCode || (inBackticks && !/[:：] ?`$/.test(onLine)) || DISOWNS.test(lead);
  }
  if (inBackticks || (onLine !== '' && !/[:：.。!>\]`,]$/.test(onLine))) return true;
  if (answer.form !== 'patch') {
    const followsCode = near.trim() !== '' && !isFence(near.trimEnd().split('\n').at(-1) ?? '');
    const inCode = openFence !== undefined && !DATA_FENCE.test(openFence) && followsCode;
    return inCode || DISOWNS.test(lead) || DISCLAIMS.test(leadOut(after));
  }
  // The line above a block is often only the name of its file.
  const sentence = /^\S*$/.test(lead) ? leadIn(near.slice(0, near.lastIndexOf(lead))) : lead;
  const isHistory = PAST_CHANGE.test(sentence) || NOTHING_TO_DO.test(leadOut(after));
  return (
    [lead, sentence].some((line) => DISOWNS.test(line)) ||
    DISCLAIMS.test(leadOut(after)) ||
    (isHistory && !PROPOSES.test(near))
  );
}

function leadOut(after: string): string {
  return after
    .slice(0, 400)
    .replace(/^\s*```/, '')
    .trim();
}

/** What the prose between two answers says about the first. */
export function linkBetween(prose: string): 'retracts' | 'reports' | 'hesitates' | 'continues' | undefined {
  const words = prose.replace(/```\w*/g, '').trim();
  if (RETRACTS.test(words)) return 'retracts';
  if (REPORTS_RESULT.test(words)) return 'reports';
  if (HESITATES.test(words)) return 'hesitates';
  return CONTINUES.test(words) ? 'continues' : undefined;
}
