import { settingsSchema } from '../../src/config/schema';
import { analyseCommand } from '../../src/policy/commands/analysis';
import { decide } from '../../src/policy/decide';

const POSIX = { cwd: '/home/me/code/app', userHome: '/home/me' };
const WINDOWS = { cwd: 'D:\\code\\app', userHome: 'C:\\Users\\me' };

/** Only judges. Nothing that passes through here is ever run. */
export async function judge(operation, options = {}) {
  const { mode = 'ask', grants = [], sandboxed = false, shell = 'posix', ...approval } = options;
  const request =
    typeof operation === 'string'
      ? { class: 'command', analysis: await analyseCommand(operation, shell) }
      : operation;
  return decide(request, {
    approval: settingsSchema.parse({ approval }).approval,
    permissions: { mode, grants, sandboxed },
    folders: shell === 'posix' ? POSIX : WINDOWS,
  });
}

export const verdict = async (operation, options = {}) => (await judge(operation, options)).verdict;
