import type { LineRange } from '../../domain/actions';
import type { Task } from '../../domain/task';
import { digestOutput } from '../../platform/digest';
import type { PromptSources } from '../ports';
import { keepInView, markRelevant, tell } from './next-prompt';
import { IN_VIEW } from './wording';

const MENTION = /(?<!\S)@(?:"([^"\n]+)"|([^\s,;()"]+?))(?::(\d+)(?:-(\d+))?)?(?=[.?!]*(?:[\s,;)]|$))/g;
const MAX_MENTIONS = 20;
const MAX_FOLDER_FILES = 30;
const MAX_SYMBOLS = 3;
const MAX_OUTPUT_CHARACTERS = 6_000;

export const SPECIAL_MENTIONS = new Map<
  string,
  { detail: string; text(sources: PromptSources): Promise<string> }
>([
  [
    'problems',
    {
      detail: "The editor's errors and warnings",
      text: async ({ editor }) =>
        ((await editor?.diagnostics()) ?? [])
          .map((each) => `${each.path}:${each.line}: ${each.message}`)
          .join('\n'),
    },
  ],
  [
    'diff',
    {
      detail: 'Uncommitted changes',
      text: async ({ toolbox }) => {
        const step = await toolbox.prepareCall({ name: 'git_diff', arguments: {} });
        return (await toolbox.run(step, AbortSignal.timeout(30_000))).text;
      },
    },
  ],
  [
    'output',
    {
      detail: "The last command's output",
      text: async ({ lastCommand }) => {
        const last = lastCommand();
        return last ? `$ ${last.command}\n${digestOutput(last.output, MAX_OUTPUT_CHARACTERS)}` : '';
      },
    },
  ],
]);

async function attachCode(
  task: Task,
  sources: PromptSources,
  name: string,
  lines?: LineRange,
): Promise<void> {
  const { workspace, compiler } = sources;
  const stat = await workspace.stat(name).catch(() => undefined);
  if (!stat) {
    const symbols = (await compiler.symbols({ name })).filter((symbol) => symbol.name === name);
    for (const { path, lines } of symbols.slice(0, MAX_SYMBOLS))
      keepInView(task, { path, lines }, IN_VIEW.mentioned);
    return;
  }
  const { path } = await workspace.locate(name);
  if (stat.kind === 'file') return keepInView(task, { path, lines }, IN_VIEW.mentioned);
  const inside = (await workspace.listFiles()).filter((file) => file.startsWith(`${path}/`));
  markRelevant(
    task,
    inside.slice(0, MAX_FOLDER_FILES).map((file) => ({ path: file })),
  );
}

/** Brings what a message names with `@` into the next prompt. What names nothing stays plain text. */
export async function attachMentions(task: Task, sources: PromptSources, message: string): Promise<void> {
  for (const [, quoted, plain, from, to] of [...message.matchAll(MENTION)].slice(0, MAX_MENTIONS)) {
    const name = quoted ?? plain ?? '';
    const special = SPECIAL_MENTIONS.get(name);
    if (special) tell(task, `@${name}:\n${(await special.text(sources)) || '(nothing)'}`, `@${name}`);
    else await attachCode(task, sources, name, from ? [Number(from), Number(to ?? from)] : undefined);
  }
}
