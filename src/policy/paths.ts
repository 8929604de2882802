import { isSecretFile } from '../domain/secret-files';

const GIT_FOLDER = /(^|\/)(\.git|git~\d)(\/|$)/;
const OWN_SETTINGS = /(^|\/)(\.freecode|freeco~\d)(\/|$)|(^|\/)\.freecodeignore$/;
const RUNS_BY_ITSELF = [
  /(^|\/)\.vscode\/(tasks|launch|settings|mcp)\.json$|\.code-workspace$/,
  /(^|\/)\.(github|gitea|forgejo)\/(workflows|actions)\//,
  /(^|\/)\.(circleci|buildkite|husky|githooks|devcontainer)\//,
  /(^|\/)\.?(gitlab-ci|travis|drone|azure-pipelines|bitbucket-pipelines|pre-commit-config|lefthook|gitpod|mise)\.(ya?ml|toml)$/,
  /(^|\/)(jenkinsfile|\.devcontainer\.json|\.mcp\.json|\.gitmodules|\.gitconfig|\.yarnrc(\.yml)?|\.pnpmfile\.cjs)$/,
  /(^|\/)\.(bashrc|bash_profile|profile|zshrc|zshenv|zprofile)$/,
];

/** Windows and macOS open the same file under other spellings: any case, trailing dots, a stream's name. */
function canonical(path: string): string {
  const names = path
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .split(/[\\/]/);
  return names.map((name) => name.replace(/:.*/s, '').replace(/(?<![. ])[. ]+$/, '')).join('/');
}

export function readDenial(path: string): string | undefined {
  const name = canonical(path);
  const secret = isSecretFile(name) || /(^|\/)\.git\/(modules\/.+\/)?config$/.test(name);
  return secret ? `${path} may hold secrets, so it is never read or changed.` : undefined;
}

export function writeDenial(path: string): string | undefined {
  const name = canonical(path);
  if (GIT_FOLDER.test(name)) return `${path} belongs to git and is never changed directly.`;
  if (OWN_SETTINGS.test(name)) return `${path} is one of FreeCode's own files. Only the user changes it.`;
  return readDenial(path);
}

export function runsByItself(path: string): boolean {
  const name = canonical(path);
  return RUNS_BY_ITSELF.some((pattern) => pattern.test(name));
}
