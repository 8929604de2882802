const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|credentials(\.json)?|.+\.(pem|key|p12|pfx|jks|keystore|tfstate))$/i;
const TEMPLATE_NAME = /[.-](example|sample|template|dist)(\.env)?$/i;
const SECRET_FOLDER = /(^|\/)\.(ssh|aws|gnupg)\//i;

/** Files that are never indexed, read or written. */
export function isSecretFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return SECRET_FOLDER.test(path) || (SECRET_NAME.test(name) && !TEMPLATE_NAME.test(name));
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
