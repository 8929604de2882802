import path from 'node:path';
import * as vscode from 'vscode';
import type { OpenSession } from '../app/open-session';
import { FreeCodeError } from '../domain/errors';
import { realPathOf } from './adapters/documents';
import { describeChanges, pendingChanges } from './staged-changes';

interface Repository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
}

interface GitExtension {
  getAPI(version: 1): { repositories: Repository[] };
}

/** Source Control's button passes the repository that it belongs to. */
async function repositoryOf(clicked: unknown): Promise<Repository> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const repositories = git?.getAPI(1).repositories ?? [];
  const root = String(Object(clicked).rootUri);
  const repository = repositories.find(({ rootUri }) => rootUri.toString() === root) ?? repositories[0];
  if (!repository) throw new FreeCodeError('usage', 'No git repository is open.');
  return repository;
}

/** Fills Source Control's message box, below anything typed there. It spends no request. */
export async function writeCommitMessage(
  session: Pick<OpenSession, 'commitMessage'>,
  clicked: unknown,
): Promise<void> {
  const { rootUri, inputBox } = await repositoryOf(clicked);
  const root = realPathOf(rootUri.fsPath);
  const changes = await pendingChanges(root);
  if (changes.length === 0) throw new FreeCodeError('usage', 'There are no changes to describe.');
  const message =
    (await session.commitMessage(changes.map((change) => path.join(root, change.path)))) ??
    describeChanges(changes);
  if (!inputBox.value.includes(message))
    inputBox.value = `${inputBox.value.trim()}\n\n${message}`.trimStart();
}
