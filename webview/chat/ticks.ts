import type { FileSummary } from '../../src/domain/changes';
import type { ChatItem } from '../../src/domain/chat';
import type { ListedFile } from './files';

type ChangesItem = Extract<ChatItem, { kind: 'changes' }>;

/** A set's files. Those that its command may not have written get a tick. */
export function filesOfSet({ files, state, command, unticked, changeSetId }: ChangesItem): ListedFile[] {
  return files.map((file) => {
    const ticked = !unticked?.includes(file.path);
    const inDoubt = !ticked || file.flags.some(({ kind }) => kind === 'unsure');
    return state === 'ok' && command && inDoubt
      ? { file, tick: { ticked, setIds: [changeSetId] } }
      : { file };
  });
}

/** The task's files, with the ticks of its commands' cards. Those come last, and stay in place when unticked. */
export function filesOfTask(files: FileSummary[], chat: readonly ChatItem[]): ListedFile[] {
  const doubts = new Map<string, ListedFile[]>();
  for (const row of chat.flatMap((item) => (item.kind === 'changes' ? filesOfSet(item) : []))) {
    if (row.tick) doubts.set(row.file.path, [...(doubts.get(row.file.path) ?? []), row]);
  }
  const inDoubt = [...doubts].flatMap(([path, rows]): ListedFile[] => {
    const ticked = rows.some(({ tick }) => tick?.ticked);
    const file = ticked ? files.find((each) => each.path === path) : rows.at(-1)?.file;
    return file ? [{ file, tick: { ticked, setIds: rows.flatMap(({ tick }) => tick?.setIds ?? []) } }] : [];
  });
  const certain = files.filter((file) => !inDoubt.some((row) => row.file === file));
  return [...certain.map((file) => ({ file })), ...inDoubt];
}
