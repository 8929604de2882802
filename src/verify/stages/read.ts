import { droppedConflictLine } from '../reading/conflict-markers';
import type { Problem } from '../reading/problem';
import { newProblems } from '../reading/problems';
import { bentChecks } from '../tampering/bent-checks';
import type { Trial } from '../trial';

const MAX_EDITOR_ERRORS = 20;

async function newEditorErrors({ services, work, about }: Trial): Promise<Problem[]> {
  const paths = about.subject.changes
    .filter(({ path, after }) => after !== null && Object.hasOwn(work.editorErrors, path))
    .map(({ path }) => path);
  const diagnostics = (paths.length > 0 && (await services.editor?.diagnostics(paths))) || [];
  return diagnostics
    .filter(
      ({ severity, path, message }) =>
        severity === 'error' && paths.includes(path) && !work.editorErrors[path]?.includes(message),
    )
    .slice(0, MAX_EDITOR_ERRORS)
    .map(({ path, line, message }) => ({ kind: 'editor', path, line, message }));
}

/** What shows without running anything. */
export async function read(trial: Trial): Promise<void> {
  const { files, work, about, services } = trial;
  const { changes, edited, scripts } = about.subject;
  // The model is not sent after what may be the user's unfinished work.
  const certain = changes.filter(
    ({ path, flags }) => edited.includes(path) || !flags.some(({ kind }) => kind === 'unsure'),
  );
  const own = await newProblems(certain, files);
  const fromEditor = (await newEditorErrors(trial)).filter(
    (error) => !own.some(({ path, line }) => path === error.path && line === error.line),
  );
  for (const problem of [...own, ...fromEditor]) trial.note({ kind: 'problem', problem });
  for (const { path, before, after } of certain) {
    const line = droppedConflictLine(before ?? '', after ?? before ?? '');
    const message = 'A conflict was deleted here, and neither side was kept.';
    if (line) trial.note({ kind: 'problem', problem: { kind: 'conflict', path, line, message } });
  }
  if (work.testChangesAcceptedOn === about.tree) return;
  const bent = await bentChecks(changes, files);
  if (work.appliedSet)
    bent.push(...(await bentChecks(await services.changes.files({ afterSets: [work.appliedSet] }), files)));
  const altered = scripts.filter((script) => !bent.some(({ path }) => path === script));
  for (const text of [
    ...bent.map(({ text }) => text),
    ...altered.map((path) => `${path}: a check's own script was altered`),
  ])
    trial.note({ kind: 'bent', text });
}
