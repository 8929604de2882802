const INSTALLS = [
  /\b(npm|pnpm|yarn|bun|pip3?|pipenv|poetry|pdm|uv|gem|bundle|composer|cargo|go|brew|apt(-get)?|apk|conda|mamba|make|playwright|mvnw?)\b[^\n;&|]*\s(install|ci|add|sync|update|upgrade|get)(?![\w:./-])/,
  /\b(npm|pnpm|bun) i\b|\b(tox|nox|uvx|pipx|sudo|curl|wget|docker|podman|ssh|scp|rsync)\s|\b(tox|nox)$/m,
];
const SENDS =
  /(?<![\w/.-])(deploy|publish|upload|twine|codecov|coveralls|semantic-release|gh-pages|kubectl|terraform|vercel|netlify|git (push|commit|tag))\b/;

/** Whether a command or script installs, deploys or publishes, by what it says. */
export function reachesOut(script: string): boolean {
  const code = script.replace(/^[ \t@]*(#|echo |printf ).*/gm, '');
  return [...INSTALLS, SENDS].some((pattern) => pattern.test(code));
}
