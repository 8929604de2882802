import path from 'node:path';
import { isTestPath } from '../../../domain/test-paths';
import { filesBelow, type ProjectFolder } from '../../checks/project-folder';
import { namedBy, onlyStep, type Step, tidyPath } from './command-line';
import { settingIn } from './settings-text';
import { reachesOut } from './side-effects';

/** The most deliberate first. */
const SOURCES = [
  /^(AGENTS|CLAUDE)\.md$/,
  /^(\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis)\.ya?ml$/,
  /^tox\.ini$/,
  /^(\.github\/)?CONTRIBUTING\.md$/,
];
const TESTS = /(^|[\s/:_-])((run_?|py|unit)?tests?|spec|r?spec|phpunit|bats|prove)(\.\w+)?($|[\s:_-])/;
const NOT_A_PLAIN_RUN =
  /[{<]|\.\.\.(?<!\/\.\.\.)|watch|\s(-u|--update\S*|--fix|--write|--pdb|--help)\b|e2e|integration|live|prod|staging/i;

/** The lines of a file that may be commands for the project's top folder. */
function commandLines(name: string, text: string): string[] {
  const lines = text.replaceAll('\r', '').replace(/ *\\\n\s*/g, ' ');
  if (name === 'tox.ini') {
    const commands = /^\[testenv\]\n(?:(?!\[).*\n)*?commands *=(.*(?:\n[ \t].*)*)/m.exec(lines)?.[1] ?? '';
    const plain = commands.replace(/\{posargs:?([^}]*)\}/g, '$1').replace(/\{env_?python\}/g, 'python');
    return settingIn(lines, 'change_?dir').length > 0 ? [] : plain.split('\n');
  }
  if (!name.endsWith('.md')) {
    const steps = lines.split(/^(?= *- )/m).filter((step) => !/working.directory:|\bcd /.test(step));
    if (/^ *defaults:[\s\S]{0,80}working-directory:/m.test(lines)) return [];
    return steps.flatMap((step) =>
      step.split('\n').map((line) => line.replace(/^ *(- )?((run|script|command): )?/, '')),
    );
  }
  const parts = lines.split(/^ *```.*$/m);
  // Prose may name a command in order to forbid it.
  const spans = (prose: string) =>
    prose
      .split('\n')
      .flatMap((line) =>
        /\b(never|not|don't|avoid)\b/i.test(line) ? [] : (line.match(/(?<=`)[^`]+(?=`)/g) ?? []),
      );
  const block = (code: string) => (/\bcd /.test(code) ? [] : code.split('\n'));
  return parts
    .flatMap((part, index) => (index % 2 ? block(part) : spans(part)))
    .map((line) => line.replace(/^ *\$ /, ''));
}

/** An example of how to run one test names it, or names a path that does not exist. */
function isExample({ words }: Step, files: string[]): boolean {
  const script = words.findIndex((word) => /\.\w+$|\//.test(word));
  return words.some((word, index) => {
    if (/^(-k|-t|-g|--grep|--filter|-run)$|::/.test(word)) return true;
    if (word.startsWith('-') || !/\w[./]\w/.test(word) || /^--?settings$/.test(words[index - 1] ?? ''))
      return false;
    const file = tidyPath(word);
    const asModule = file.replaceAll('.', '/');
    const isRunner = index === script && index <= 1;
    if (files.includes(file) || files.includes(`${asModule}.py`))
      return !isRunner && isTestPath(path.posix.basename(files.includes(file) ? file : `${asModule}.py`));
    return !files.some(namedBy([file, asModule]));
  });
}

/** The test commands that the project's instructions and CI name. Each is one program that says nothing of installing or sending. */
export async function declaredCommands(project: ProjectFolder): Promise<Step[]> {
  const names = SOURCES.flatMap((source) => project.files.filter((file) => source.test(file)));
  const texts = await Promise.all(names.map(project.read));
  const lines = names.flatMap((name, index) => commandLines(name, texts[index] ?? ''));
  const files = filesBelow(project);
  return [...new Set(lines.map((line) => line.replace(/(^| )#.*/, '').trim()))]
    .filter((line) => TESTS.test(line) && !NOT_A_PLAIN_RUN.test(line) && !reachesOut(line))
    .flatMap((line) => onlyStep(line) ?? [])
    .filter((step) => !isExample(step, files));
}
