import type { ChangeFlag, FileChange } from '../../domain/changes';
import { isSecretFile } from '../../domain/secret-files';
import type { Content } from '../transaction/content';
import { changeBetween, sameBytes, textWithout } from '../transaction/content';
import type { SetRecord, StoredFile, UndoStore } from '../transaction/store';

const UNSURE: ChangeFlag = {
  kind: 'unsure',
  text: 'Changed while the command ran, perhaps by you or another program.',
};

/** Keeps the count of changed lines true, and shows none of them. */
function withoutSecrets(change: FileChange): FileChange {
  const numbers = new Map<string, number>();
  const hide = (text: string | null) =>
    text?.replace(
      /.+/g,
      (line) => `(secret line ${numbers.get(line) ?? numbers.set(line, numbers.size + 1).size})`,
    ) ?? null;
  return {
    ...change,
    before: hide(change.before),
    after: hide(change.after),
    binary: change.binary && { beforeHash: null, after: null },
  };
}

/** The file as it would be without these writes: what others wrote between them stays on both sides. */
async function withoutWrites(
  store: UndoStore,
  writes: StoredFile[],
  last: Content | null,
): Promise<Content | null> {
  let content = last;
  for (const write of writes.toReversed()) {
    const [written, original] = [await store.load(write.after), await store.load(write.before)];
    const text = sameBytes(content, written)
      ? undefined
      : textWithout(write.path, content, written, original);
    content = text === undefined ? original : { bytes: Buffer.from(text), text, mode: original?.mode };
  }
  return content;
}

/** One change for each file, from these writes, which are in the order in which they happened. */
export async function netChanges(
  store: UndoStore,
  files: StoredFile[],
  unrecorded: SetRecord['unrecorded'] = [],
): Promise<FileChange[]> {
  const byFile = new Map<string, StoredFile[]>();
  for (const file of files) byFile.set(file.absolute, [...(byFile.get(file.absolute) ?? []), file]);
  const changes = new Map<string, FileChange>();
  for (const [absolute, writes] of byFile) {
    const [{ path, movedFrom }] = writes as [StoredFile];
    const after = await store.load(writes.at(-1)?.after ?? null);
    const before = await withoutWrites(store, writes, after);
    const isSame =
      sameBytes(before, after) ||
      (before?.text !== undefined && before.text === after?.text && writes.length > 1);
    if (isSame && before?.mode === after?.mode) continue;
    const flags = writes.some(({ unsure }) => unsure) ? [UNSURE] : [];
    const change = { ...changeBetween(path, before, after), ...(movedFrom && { movedFrom }), flags };
    changes.set(absolute, isSecretFile(path) ? withoutSecrets(change) : change);
  }
  for (const { path, absolute, why } of unrecorded) {
    const flags = [{ kind: 'unrecorded' as const, text: `${why}, so undo leaves it as it is.` }];
    const unknown = {
      path,
      before: '(before the command)\n',
      after: '(after the command)\n',
      binary: { beforeHash: null, after: null },
    };
    changes.set(absolute, { ...(changes.get(absolute) ?? unknown), flags });
  }
  return [...changes.values()];
}
