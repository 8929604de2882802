import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openProject } from '../../src/app/project/project';
import { openSession } from '../../src/app/session';
import { systemClock } from '../../src/platform/clock';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { cliEnvironment } from '../support/cli';
import { DATE_RANGE } from '../support/date-range';
import { tempFolder } from '../support/project';
import { scenario } from '../support/scenario';

export const CHECKS = '[checks]\ncommands = ["node --test"]\n';
export const NO_CHECKS = '[checks]\ncommands = []\n';

/** `node step.js NAME` notes that it ran, and does not end while the test holds NAME. */
const STEP = `const fs = require('node:fs');
const at = (name) => require('node:path').join(process.env.CONTROL, name);
module.exports = (name) => {
  fs.appendFileSync(at('log'), name + '\\n');
  console.log('output of ' + name);
  const timer = setInterval(() => fs.existsSync(at(name)) || clearInterval(timer), 20);
};
if (require.main === module) module.exports(process.argv[2]);
`;
export const PROJECT = { ...DATE_RANGE, 'step.js': STEP };
/** A test file that makes the checks a step named "check". */
export const HELD_CHECK = { 'test/held.test.js': "require('../step')('check');\n" };

/** Makes a project too large to be shown whole. */
export const BALLAST = { 'ballast.txt': 'lorem ipsum\n'.repeat(5_000) };

export const command = (text, more = {}) => ({ type: 'command', command: text, ...more });
export const step = (name) => command(`node step.js ${name}`);
export const create = (file, content = 'new\n') => ({ type: 'create', file, content });
export const read = (file) => ({ type: 'read', file });
export const goOn = (...actions) => ({ actions, status: 'continue' });

export const until = (condition) => vi.waitUntil(condition, { timeout: 50_000, interval: 20 });
export const happened = (prompt) => prompt.split('# What has happened')[1]?.split('\n# Task')[0] ?? '';

/** A reply that the model gives only once the test lets it. */
export function slowly(reply) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  return Object.assign(() => released.then(() => reply), { release });
}

/** A window on `folder`, closed when the test ends. */
export async function openWindow({ folder, home, mode = 'auto', env = {}, host: more = {} }) {
  const logged: string[] = [];
  const log = (line) => void logged.push(line);
  const host = {
    env: { ...cliEnvironment(home), ...env },
    workspace: await openNodeWorkspace([folder]),
    clock: systemClock,
    log: { info: log, warn: log, error: log },
    overrides: () => ({ user: { approval: { mode } } }),
    attendance: 'panel',
    githubToken: async () => undefined,
    ...more,
  };
  const session = await openSession(host);
  onTestFinished(() => session.dispose());
  const task = () => session.state().task;
  const dispatch = (type, more = {}) => session.dispatch({ type, ...more });
  /** Waits for the task to rest, and gives its result, or else its activity. */
  async function rest() {
    await session.settled();
    await session.flushed();
    return task()?.activity.result ?? task()?.activity;
  }
  return {
    session,
    logged,
    /** The project's stores, as another process would open them. */
    async stores() {
      const stores = await openProject({ ...host, indexOnDemand: true }, log);
      onTestFinished(() => stores.dispose());
      return stores;
    },
    task,
    dispatch,
    rest,
    write: (text) => dispatch('send', { text }),
    ask: (text) => dispatch('send', { text }).then(rest),
    take: (offer) => dispatch('takeOffer', { offer }).then(rest),
    answer: (more = {}) =>
      dispatch('answer', {
        answer: { approvalId: task().approval.id, accept: true, scope: 'once', revisions: {}, ...more },
      }).then(rest),
    cards: (kind) => session.chat().filter((item) => item.kind === kind),
    /** The stage of each run of a check. */
    checkRuns: () =>
      session
        .chat()
        .flatMap(({ check }) => (check?.runs ?? (check ? [check] : [])).map(({ stage }) => stage)),
  };
}

/** A window on a project, with a model that gives `replies`. `files` are added to `base`. */
export async function project({
  replies,
  base = DATE_RANGE as object,
  files = {},
  settings = CHECKS,
  delaySeconds = 0,
  ...options
}) {
  const world = await scenario({
    replies,
    files: { ...base, 'step.js': STEP, ...files },
    settings,
    delaySeconds,
  });
  const control = tempFolder({ log: '' });
  const reopen = () => openWindow({ ...world, ...options, env: { CONTROL: control } });
  return {
    ...world,
    ...(await reopen()),
    reopen,
    control,
    prompts: world.model.prompts,
    exists: (name) => fs.existsSync(path.join(world.folder, name)),
    hold: (name) => fs.writeFileSync(path.join(control, name), ''),
    release: (name) => fs.rmSync(path.join(control, name)),
    ran: () => fs.readFileSync(path.join(control, 'log'), 'utf8').split('\n').filter(Boolean),
  };
}

/** The text of every file below `folder`. */
export function textsBelow(folder) {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .map((file) => ({ file: path.relative(folder, file), text: fs.readFileSync(file, 'utf8') }));
}
