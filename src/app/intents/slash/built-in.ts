import { displayName, version } from '../../../../package.json';
import { FreeCodeError } from '../../../domain/errors';
import type { Reveal } from '../../../domain/session';
import { describeModel, listModels } from '../../../llm/models';
import type { SessionParts } from '../../parts';
import { withSources } from '../../views/preview';
import { findTaskId, renameTask, showTask } from '../history';
import { commit, proposePullRequest } from '../publish';
import { applySandbox, discardSandbox } from '../sandbox';
import { resumeTask, sendMessage, startInSandbox, startTeam } from '../send';
import { undo } from '../undo';

const DEFAULT_CANDIDATES = 3;

export interface SlashCommand {
  name: string;
  description: string;
  run(parts: SessionParts, argument: string): unknown;
}

const revealing = (name: string, what: Reveal, description: string): SlashCommand => ({
  name,
  description,
  run: ({ desk }) => desk.events.emit({ type: 'reveal', what }),
});

async function chooseModel({ core, desk }: SessionParts, argument: string): Promise<void> {
  const [current] = core.providers.all();
  if (!argument || !current) return desk.events.emit({ type: 'reveal', what: 'models' });
  const [first = '', second] = argument.split(/\s+/);
  const namesProvider = core.providers.all().some(({ id }) => id === first);
  await (namesProvider ? core.providers.prefer(first, second) : core.providers.prefer(current.id, first));
  const [{ id, model } = current] = core.providers.all();
  desk.notify(`Now using ${id}${model ? ` with ${model}` : ''}.`);
}

async function showModels({ core, desk }: SessionParts): Promise<void> {
  const lines = core.providers.all().map(async (provider) => {
    const models = await listModels(provider, core.access).then(
      (all) =>
        all.map((model) => (describeModel(model) ? `${model.id} (${describeModel(model)})` : model.id)),
      (error: Error) => [error.message],
    );
    return `- **${provider.id}**: ${models.join(', ')}`;
  });
  desk.notify((await Promise.all(lines)).join('\n') || 'No provider is set up.');
}

async function showTools({ core, desk }: SessionParts): Promise<void> {
  const tools = await withSources(core, desk.current, ({ toolbox }) => toolbox.list());
  desk.notify(tools.map(({ name, description }) => `- \`${name}\`: ${description}`).join('\n'));
}

async function togglePlan(parts: SessionParts, argument: string): Promise<void> {
  const { core, desk } = parts;
  const usual = core.settings.current.approval.mode;
  core.switches.mode = argument || core.mode() !== 'plan' ? 'plan' : usual === 'plan' ? 'ask' : usual;
  if (argument) return sendMessage(parts, argument);
  desk.notify(core.mode() === 'plan' ? 'Plan only: nothing is changed or run.' : 'Plan only is off.');
}

async function save(parts: SessionParts, title: string): Promise<void> {
  const { task } = parts.desk.require();
  if (title) await renameTask(parts, task.id, title);
  parts.desk.notify(`Saved. Open it again with \`/load ${title || task.id}\`.`);
}

function resume(parts: SessionParts): Promise<void> {
  if (parts.desk.require().task.phase.kind === 'ended')
    throw new FreeCodeError('usage', 'This task is not paused. Say what you want done next.');
  return resumeTask(parts);
}

function team(parts: SessionParts, argument: string): Promise<void> {
  const [, candidates = DEFAULT_CANDIDATES, all, text = ''] =
    /^(?:(\d+)(?:\s+|$))?(--all(?:\s+|$))?(.*)$/s.exec(argument) ?? [];
  return startTeam(parts, text, Number(candidates), all !== undefined);
}

export const BUILT_IN_COMMANDS: SlashCommand[] = [
  {
    name: 'new',
    description: 'Start another task; this one goes on',
    run: ({ desk }) => desk.show(undefined),
  },
  {
    name: 'clear',
    description: 'Stop this task and start afresh, without pinned files',
    async run({ core, desk }) {
      await desk.current?.runner.stop();
      Object.assign(core.switches, { pinned: [], excluded: [] });
      await desk.show(undefined);
    },
  },
  { name: 'model', description: 'Choose a provider or a model: /model [PROVIDER] [MODEL]', run: chooseModel },
  { name: 'models', description: "List each provider's models", run: showModels },
  { name: 'tools', description: 'List the tools that the model can use', run: showTools },
  revealing('permissions', 'permissions', 'List and revoke what you have allowed'),
  revealing('memory', 'memory', 'Search and change what FreeCode remembers of this project'),
  { name: 'plan', description: 'Switch plan-only mode, or plan a task: /plan [TASK]', run: togglePlan },
  {
    name: 'undo',
    description: "Take back this task's changes",
    run: (parts, flag) => undo(parts, { force: flag === 'force' }),
  },
  revealing('diff', 'diff', "Show this task's changes"),
  { name: 'sandbox', description: 'Work on a copy of the project: /sandbox TASK', run: startInSandbox },
  { name: 'apply', description: "Bring the sandbox's changes into the project", run: applySandbox },
  { name: 'discard', description: 'Drop the sandbox', run: discardSandbox },
  { name: 'team', description: 'Try several approaches to a hard task: /team [N] [--all] TASK', run: team },
  { name: 'commit', description: "Commit this task's files", run: commit },
  { name: 'pr', description: "Open a GitHub pull request with this task's files", run: proposePullRequest },
  { name: 'resume', description: 'Go on with a paused task', run: resume },
  { name: 'save', description: 'Name this task: /save NAME', run: save },
  {
    name: 'load',
    description: 'Open a task by its name or id: /load NAME',
    run: async (parts, name) => showTask(parts, await findTaskId(parts, name || 'last')),
  },
  revealing('history', 'history', 'Show earlier tasks'),
  {
    name: 'version',
    description: 'Show the version',
    run: ({ desk }) => desk.notify(`${displayName} ${version}`),
  },
];
