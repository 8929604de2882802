import type { Decision, Operation, Permissions, ToolClass } from '../domain/policy';
import type { ApprovalSettings } from '../domain/settings';
import { whatIsMissing } from './commands/allowance';
import type { CommandAnalysis } from './commands/analysis';
import { denialOf } from './commands/denials';
import { lossOf } from './commands/losses';
import type { Folders } from './commands/wipes';
import { readDenial, runsByItself, writeDenial } from './paths';

/** An operation whose command, if it has one, has been parsed. */
export type Request =
  Exclude<Operation, { class: 'command' }> | { class: 'command'; analysis: CommandAnalysis };

export interface Rules {
  approval: Omit<ApprovalSettings, 'mode'>;
  permissions: Permissions;
  folders: Folders;
}

const allow = (reason: string): Decision => ({ verdict: 'allow', reason, grants: [] });
const alwaysAsk = (reason: string): Decision => ({ verdict: 'ask', reason, grants: [] });
export const deny = (reason: string): Decision => ({ verdict: 'deny', reason, grants: [] });

function ask(reason: string, toolClass: ToolClass, subjects: string[]): Decision {
  return { verdict: 'ask', reason, grants: subjects.map((subject) => ({ class: toolClass, subject })) };
}

/** The first rule that applies decides: denials, then questions that nothing waives, then permissions. */
export function decide(request: Request, rules: Rules): Decision {
  const { mode, grants } = rules.permissions;
  const tightened = rules.approval.tighten[request.class];
  const denial = fixedDenial(request, rules.folders);
  if (denial) return deny(denial);
  if (tightened === 'deny') return deny(`The setting approval.tighten.${request.class} denies this.`);
  if (mode === 'plan' && request.class !== 'read') return deny('Plan mode changes and runs nothing.');

  const question = fixedQuestion(request, rules);
  if (question) return alwaysAsk(question);
  if (tightened === 'ask') return alwaysAsk(`The setting approval.tighten.${request.class} asks every time.`);

  if (mode === 'auto') return allow('Automatic mode allows it.');
  const granted = grants.filter((grant) => grant.class === request.class).map(({ subject }) => subject);
  // A command spelled `*` must not turn into a grant for every command.
  if (request.class !== 'command' && granted.includes('*')) return allow('You allowed this.');
  return byClass(request, rules, granted);
}

function fixedDenial(request: Request, folders: Folders): string | undefined {
  switch (request.class) {
    case 'read':
      return request.path && readDenial(request.path);
    case 'write':
    case 'delete':
      return writeDenial(request.path);
    case 'command':
      return denialOf(request.analysis, folders);
    case 'web':
      return hostOf(request.url) ? undefined : 'Only http and https addresses of one host are opened.';
    default:
      return undefined;
  }
}

function fixedQuestion(request: Request, { approval, folders }: Rules): string | undefined {
  if (request.class === 'command') {
    const { analysis } = request;
    if (analysis.script?.unparsed) return 'The command could not be parsed.';
    const isListed = approval.allowCommands.some((entry) => entry.trim() === analysis.text);
    return isListed ? undefined : lossOf(analysis, folders);
  }
  if (request.class === 'memory') return request.usersFact && 'You wrote this fact.';
  if (request.class !== 'write' && request.class !== 'delete') return undefined;
  if (runsByItself(request.path)) return `${request.path} can run code by itself.`;
  return request.class === 'write' ? request.risk : undefined;
}

function byClass(request: Request, { approval, permissions }: Rules, granted: string[]): Decision {
  switch (request.class) {
    case 'read':
    case 'memory':
      return allow('It changes no code and runs nothing.');
    case 'write':
    case 'delete':
      if (permissions.sandboxed) return allow('It stays in the sandbox.');
      if (request.class === 'delete') return ask('Deleting a file needs approval.', 'delete', ['*']);
      if (permissions.mode === 'accept-edits') return allow('Edits are accepted in this mode.');
      return ask('Edits need approval.', 'write', ['*']);
    case 'commit':
      return ask('A commit needs approval.', 'commit', ['*']);
    case 'command': {
      const missing = whatIsMissing(request.analysis, { listed: approval.allowCommands, granted });
      return missing ? ask(missing.reason, 'command', missing.subjects) : allow('You allowed this command.');
    }
    case 'web': {
      const host = hostOf(request.url) ?? '';
      const known = [...approval.allowHosts, ...granted].some((entry) => coversHost(entry, host));
      return known
        ? allow(`You allowed ${host}.`)
        : ask(`${host} is a new host, and a URL can carry data out.`, 'web', [host]);
    }
    case 'mcp': {
      const subject = `${encodeURIComponent(request.server)}/${request.tool}`;
      if (granted.includes(subject)) return allow('You allowed this tool.');
      return ask(`${request.tool} is a tool of the external server ${request.server}.`, 'mcp', [subject]);
    }
  }
}

function hostOf(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, hostname } = new URL(address);
  return /^https?:$/.test(protocol) && !hostname.includes('*') ? hostname : undefined;
}

function coversHost(entry: string, host: string): boolean {
  if (entry === '*' || entry.startsWith('*.')) return host.endsWith(entry.slice(1).toLowerCase());
  return (hostOf(entry) ?? hostOf(`http://${entry}`)) === host;
}
