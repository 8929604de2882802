const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|credentials(\.json)?|.+\.(pem|key|p12|pfx|jks|keystore|tfstate))$/i;
const TEMPLATE_NAME = /[.-](example|sample|template|dist)(\.env)?$/i;
const SECRET_FOLDER = /(^|\/)\.(ssh|aws|gnupg)\//i;

/** Files that are never indexed, read or written. */
export function isSecretFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return SECRET_FOLDER.test(path) || (SECRET_NAME.test(name) && !TEMPLATE_NAME.test(name));
}
