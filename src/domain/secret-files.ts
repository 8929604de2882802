const anyOf = (...patterns: RegExp[]) =>
  new RegExp(`(^|/)(${patterns.map(({ source }) => source).join('|')})$`, 'i');

const CREDENTIAL_FILE = anyOf(
  /\.env([._~-][^/]*)?|#\.env[^/]*#|[^/]+\.env(\.(bak|old|local)|~)?|\.envrc(\.[^/]+)?|\.dev\.vars[^/]*|\.secrets?/,
  /([^/]*[._-])?secrets([._-][\w.-]+)?\.(ya?ml|json|toml|ini|properties|conf|cfg|txt|xml)(\.(bak|old)|~)?/,
  /[^/]+\.(tfvars(\.json)?|tfstate(\.backup)?|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|ovpn|kubeconfig)/,
  /id_(rsa|dsa|ecdsa|ed25519)|credentials(\.(json|toml|tfrc\.json))?|client_secret[^/]*\.json|kubeconfig|rclone\.conf/,
  /[._]netrc|\.(npmrc|pypirc|pgpass|git-credentials|my(login)?\.cnf|htpasswd|vault[-_](token|pass\w*)|s3cfg|boto|dockercfg|terraformrc|databrickscfg|credentials\.json)/,
  /\.(ssh|aws|gnupg|password-store|config\/(gcloud|gh|glab-cli|doctl|op|github-copilot))\/.+/,
  /\.kube\/[^/]*config[^/]*|\.azure\/[^/]*(token|profile|principal)[^/]*/,
  /\.docker\/config\.json|\.m2\/settings(-security)?\.xml|\.gradle\/gradle\.properties|(\.?composer|containers|\.codex)\/auth\.json|\.cache\/huggingface\/token/,
);
const HISTORY_FILE = anyOf(
  /\.[\w-]*[_-]history|\.(z|r)?history|\.histfile|\.(lesshst|viminfo|dbshell)|fish_history|ConsoleHost_history\.txt/,
  /\.(bash|zsh)_sessions\/.+/,
);
/** They hold names and blanks, which the model needs. What is filled in all the same is masked. */
const TEMPLATE =
  /[._-](example|sample|template|dist|schema)(\.(env|ya?ml|json|toml|tfvars|properties))?$|(^|\/)(example|sample)\.(env|tfvars)$|(^|\/)((templates|workflows)\/[^/]+|(external|sealed)-secrets)\.ya?ml$/i;

/** Files that are kept for secrets. Their values are masked wherever else they turn up. */
export function holdsCredentials(path: string): boolean {
  return CREDENTIAL_FILE.test(path) && !TEMPLATE.test(path);
}

/** Files that are never indexed, read or written. */
export function isSecretFile(path: string): boolean {
  return holdsCredentials(path) || HISTORY_FILE.test(path);
}

const KEY_SHAPE = new RegExp(
  `\\b(?:${[
    /apf_[\w-]{16,200}/,
    /(?:gsk_|csk-|hf_|nvapi-)[A-Za-z0-9]{30,200}/,
    /sk-(?:or-v1-|proj-|ant-)[\w-]{20,300}/,
    /sk-[A-Za-z0-9]{32,200}/,
    /[sr]k_(?:live|test)_[A-Za-z0-9]{20,200}/,
    /AIza[\w-]{35}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /(?:gh[pousr]|github_pat)_\w{36,200}/,
    /eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{20,1000}/,
  ]
    .map((shape) => shape.source)
    .join('|')})`,
  'g',
);
const SNAKE_CASE = /^[a-z]+\d?([_-][a-z]+\d?){2,}$/;

/** The keys of model providers, and a few other common ones, that `text` holds. */
export function findKeys(text: string): string[] {
  return (text.match(KEY_SHAPE) ?? []).filter((key) => !SNAKE_CASE.test(key));
}

/** Matches what the redactor puts in a secret's place. */
export const PLACEHOLDER = /\[SECRET_\d{8}\]/g;

export const countMasked = (text: string): number => text.match(PLACEHOLDER)?.length ?? 0;
