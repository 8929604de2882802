import type { Shell } from '../../domain/commands';

/**
 * npm installs each program as both x.ps1 and x.cmd. PowerShell prefers the first, which stock Windows refuses to
 * run. Taking the second leaves the user's execution policy as it is.
 */
const PREFER_BATCH_FILES = `$ExecutionContext.InvokeCommand.PostCommandLookupAction = {
  param($name, $lookup)
  if ($lookup.Command.CommandType -eq 'ExternalScript' -and $name -notlike '*.ps1') {
    $batch = $lookup.Command.Path -replace '\\.ps1$', '.cmd'
    if ([IO.File]::Exists($batch)) { $lookup.Command = $ExecutionContext.InvokeCommand.GetCommand($batch, 'Application') }
  }
}`;

const TOKEN =
  /@'[\s\S]*?\n'@|@"[\s\S]*?\n"@|'[^']*'|"(?:`[\s\S]|[^"`])*"|`[\s\S]|(?<=^|\s)#.*|(&&|\|\|)\s*|[;\n(){}]/g;

/** Version 5.1 has no `&&` or `||`. Those inside brackets are left for it to complain of. */
function withoutChains(command: string): string {
  let [depth, isOpen] = [0, false];
  const close = () => (isOpen ? '\n$succeeded = $? }' : '\n$succeeded = $?');
  const rewritten = command.replace(TOKEN, (token, chain?: string) => {
    if (/^[({]$/.test(token)) depth++;
    if (/^[)}]$/.test(token)) depth--;
    if (depth > 0 || !(chain || (isOpen && /^[;\n]$/.test(token)))) return token;
    const ending = close();
    isOpen = !!chain;
    return chain ? `${ending}\nif (${chain === '||' ? '-not ' : ''}$succeeded) { ` : `${ending}\n`;
  });
  return rewritten + close();
}

/** Not `-EncodedCommand`, with which PowerShell reports its errors as XML. */
export function powerShellArguments({ label }: Shell, command: string): string[] {
  const script = [
    "$ProgressPreference = 'SilentlyContinue'",
    '[Console]::OutputEncoding = [Text.UTF8Encoding]::new()',
    PREFER_BATCH_FILES,
    label.endsWith('5.1') ? withoutChains(command.replace(/[\s;]+$/, '')) : `${command}\n$succeeded = $?`,
    'if (-not $succeeded) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }',
  ];
  return ['-NoLogo', '-NoProfile', '-OutputFormat', 'Text', '-Command', script.join('\n')];
}
