import path from 'node:path';
import type { ProjectFolder } from '../../checks/project-folder';

const SCRIPT = /\.([cm]?[jt]s|py|rb|php|sh|bash|ps1|bat|cmd)$|(^|\/)[\w-]+$/;
const ASSERTS =
  /(?<![.\w])(assert\w*|expect|describe|it|test)(\.\w+)*\s*\(|\.assert\w*\(|^\s*(assert |def test_)/m;
const STARTS_SCRIPT = /^(node|tsx|ts-node|bun|python[\d.]*|py|ruby|php|sh|bash|pwsh|-r|--require|--import)$/;

/** The project's files that a command starts. One that holds assertions is a test, which a task may well change. */
export async function scriptFilesIn(command: string, project: ProjectFolder): Promise<string[]> {
  const started = command.split(/&&|\|\||[;|\n]/).flatMap((step) => {
    const words = step.split(/[\s"']+/).filter((word) => word && !/^\w+=/.test(word));
    const interpreter = words.findIndex((word) => STARTS_SCRIPT.test(word));
    const preloaded = words.filter((_word, index) =>
      /^(-r|--require|--import)$/.test(words[index - 1] ?? ''),
    );
    const after = interpreter < 0 || words.includes('--test') ? [] : words.slice(interpreter + 1);
    return [words[0], ...preloaded, after.find((word) => !word.startsWith('-') && !preloaded.includes(word))];
  });
  const files = started
    .flatMap((word) => (word ? path.posix.normalize(word.replaceAll('\\', '/')) : []))
    .flatMap((file) => [file, `${file}.js`, `${file}/index.js`].find(project.has) ?? [])
    .filter((file) => SCRIPT.test(file));
  const texts = await Promise.all(files.map(project.read));
  return [...new Set(files.filter((_file, index) => !ASSERTS.test(texts[index] ?? '')))];
}
