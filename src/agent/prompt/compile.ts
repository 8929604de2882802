import { promptSections } from '../../context/prompt/sections';
import type { CompiledPrompt, PromptSection } from '../../domain/context';
import type { ProviderProfile } from '../../domain/providers';
import type { Task } from '../../domain/task';
import type { EditorView, Workspace } from '../../domain/workspace';
import { describeFormat } from '../../llm/reply/formats';
import { findChecks } from '../../verify/checks/detect';
import type { PromptSources } from '../ports';
import { type GitState, readGitState } from './git-state';
import { tell } from './next-prompt';
import { hashOfFile } from './shown';
import { TOLD } from './wording';

const OS_NAMES: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'Windows',
  darwin: 'macOS',
  linux: 'Linux',
};
const MAX_FACTS = 6;
const MAX_DIAGNOSTICS = 20;

const textOf = (workspace: Workspace, path: string) =>
  workspace.readText(path).then(
    (document) => document?.text,
    () => undefined,
  );

async function projectRules(workspace: Workspace): Promise<string[]> {
  const { roots } = workspace;
  const files = roots.length > 1 ? roots.map((root) => `${root.name}/AGENTS.md`) : ['AGENTS.md'];
  return Promise.all(files.map(async (file) => (await textOf(workspace, file))?.trim() ?? ''));
}

function describeFocus(view: EditorView | undefined): string | undefined {
  if (!view?.active) return undefined;
  const { path, selection } = view.active;
  return `(The user has ${path} open${selection ? `, with lines ${selection.join('-')} selected` : ''}.)`;
}

/** Tells the model about files and branches that others have changed since its last prompt. */
async function noticeOutsideChanges(task: Task, workspace: Workspace, git: GitState): Promise<void> {
  const changed: string[] = [];
  for (const { path, hash } of task.shown.files) {
    if (hash && hash !== (await hashOfFile(workspace, path))) changed.push(path);
  }
  if (changed.length > 0) tell(task, TOLD.othersChanged(changed), 'files');
  if (task.shown.head && git.head && git.head !== task.shown.head) {
    tell(task, TOLD.branchChanged(task.shown.head, git.head), 'branch');
  }
}

export interface PreparedPrompt {
  compiled: CompiledPrompt;
  /** Becomes `task.shown` once the model has answered it. */
  shown: Task['shown'];
  /** Those that it holds. More may arrive while it is compiled. */
  notes: Task['notes'];
}

/** Compiles the prompt from the task and the project as they are now. */
export async function compilePrompt(
  task: Task,
  sources: PromptSources,
  profile: ProviderProfile,
): Promise<PreparedPrompt> {
  const { workspace, compiler, redactor, editor } = sources;
  const goal = task.messages.slice(task.turn.firstMessage).join('\n');
  const [git, project, checks, rules, memory, tools, diagnostics = []] = await Promise.all([
    readGitState(workspace),
    compiler.facts(),
    sources.changes.files({ afterSets: task.verification.work.earlierSets }).then((files) =>
      findChecks(
        sources,
        files.map(({ path }) => path),
      ),
    ),
    projectRules(workspace),
    sources.memory.search(goal),
    sources.toolbox.describe(goal),
    editor?.diagnostics(),
    redactor.refresh(),
  ]);
  await noticeOutsideChanges(task, workspace, git);
  const view = editor?.view();
  const { pinned, excluded, notes } = task;
  const { before, after } = promptSections(task, {
    format: describeFormat(profile.replyFormat),
    replyTokens: profile.replyTokens,
    // A team's planner is in plan-only mode too, but its assignment asks for no edits at all.
    planOnly: sources.mode() === 'plan' && task.assignment === undefined,
    os: OS_NAMES[process.platform] ?? process.platform,
    shell: sources.shell.label,
    project,
    checks,
    rules,
    memory: memory.slice(0, MAX_FACTS),
    tools,
    gitStatus: git.status,
    focus: describeFocus(view),
    diagnostics: diagnostics.filter(({ severity }) => severity === 'error').slice(0, MAX_DIAGNOSTICS),
  });
  const masked = (sections: PromptSection[]) =>
    Promise.all(
      sections.map(async (section) => ({
        ...section,
        blocks: await Promise.all(section.blocks.map((block) => redactor.mask(block))),
      })),
    );
  const compiled = await compiler.compile({
    before: await masked(before),
    after: await masked(after),
    budget: profile.promptTokens,
    query: {
      messages: task.messages.toReversed(),
      evidence: [
        task.assignment ?? '',
        ...[...task.notes, ...task.modelMessages.slice(-1)].map(({ text }) => text),
      ],
      wanted: [...task.views, ...pinned.map((path) => ({ path, why: 'pinned' }))],
      touched: task.relevant,
      excluded,
      editor: view,
      diagnostics,
      git: { changed: git.changed, recent: git.recent },
    },
  });
  const files = await Promise.all(
    compiled.files.map(async ({ path, whole }) => ({
      path,
      whole,
      hash: await hashOfFile(workspace, path),
    })),
  );
  return { compiled, notes, shown: { files, head: git.head } };
}
