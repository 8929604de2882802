import type { ChatItem } from '../../domain/chat';

const fenced = (text: string) => {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return ['`'.repeat(longest + 1), text, '`'.repeat(longest + 1)].join('\n');
};

function asMarkdown(item: ChatItem): string {
  switch (item.kind) {
    case 'user':
      return `## You\n\n${item.text}`;
    case 'reply':
      return `## FreeCode\n\n${item.text}`;
    case 'tool':
      return `- ${item.title} (${item.state})`;
    case 'changes':
      return item.files
        .map(
          (file) =>
            `- ${file.movedFrom ? `${file.movedFrom} → ` : ''}${file.path} +${file.added} -${file.removed} (${item.state})`,
        )
        .join('\n');
    case 'command':
      return fenced(`$ ${item.command}\n${item.output}`.trimEnd());
    case 'notice':
      return item.text;
    case 'result':
      return `**${item.result.reason}** Requests: ${item.spend.requests}.`;
  }
}

export function transcriptOf(title: string, items: ChatItem[]): string {
  return `${[`# ${title}`, ...items.map(asMarkdown)].join('\n\n')}\n`;
}

/** What was said and done, without the words that FreeCode puts around it in every task. */
export function wordsOf(item: ChatItem): string[] {
  if (item.kind === 'user' || item.kind === 'reply') return [item.text];
  if (item.kind === 'command') return [item.command];
  return item.kind === 'changes' ? item.files.map(({ path }) => path) : [];
}
