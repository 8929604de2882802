import picomatch from 'picomatch';

/** One program's start within a script. */
export interface Step {
  /** The `NAME=value` words before it. */
  assignments: string[];
  words: string[];
  /** Each of `words` as it was written, with its quotes. */
  written: string[];
}

const TOKEN = /&&|\|\||\d?>>?(?:&\d)?|[;|\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"';&|<>()])+|\S/g;
export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

const unquote = (word: string) =>
  word.replace(
    /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(["' *])/g,
    (_all, double?: string, single?: string, escaped?: string) =>
      double?.replace(/\\(["\\])/g, '$1') ?? single ?? escaped ?? '',
  );

/**
 * The programs that a script starts one after another, without what their output is sent to and what runs if they
 * fail. Undefined if only a shell could tell.
 */
export function stepsOf(script: string): Step[] | undefined {
  const statements: string[][] = [[]];
  let skipping: 'statement' | 'word' | undefined;
  for (const [token] of script.matchAll(TOKEN)) {
    if (/^(&&|;|\n)$/.test(token)) {
      statements.push([]);
      skipping = undefined;
    } else if (/^["'&<()]$/.test(token)) return undefined;
    else if (token.startsWith('|')) skipping = 'statement';
    else if (skipping) skipping = skipping === 'word' ? undefined : skipping;
    else if (/^\d?>/.test(token)) skipping = token.includes('&') ? undefined : 'word';
    else if (/`|\$[\w{@*]|%\w+%/.test(token.replace(/'[^']*'/g, ''))) return undefined;
    else statements.at(-1)?.push(token);
  }
  const steps = statements.filter((tokens) => tokens.length > 0).map(toStep);
  const changesShell = /^(cd|pushd|export|set|source|\.|if|for|while|\{|)$/;
  return steps.some(({ words }) => changesShell.test(words[0] ?? '')) ? undefined : steps;
}

function toStep(tokens: string[]): Step {
  const program = [...tokens, ''].findIndex((token) => !ASSIGNMENT.test(token));
  const written = tokens.slice(program);
  return { assignments: tokens.slice(0, program), words: written.map(unquote), written };
}

/** Undefined unless the command starts one program and does nothing else, so that words may be added at its end. */
export function onlyStep(command: string): Step | undefined {
  const [step, ...others] = stepsOf(command) ?? [];
  const isBare =
    [...command.matchAll(TOKEN)].length === (step ? step.assignments.length + step.words.length : -1);
  return others.length === 0 && isBare ? step : undefined;
}

/** The step as it was written, up to the word at `end`. */
export const beginningOf = ({ assignments, written }: Step, end: number): string =>
  [...assignments, ...written.slice(0, end)].join(' ');

/** A program's name without its folder and ending. */
export const programName = (word = ''): string =>
  word.replace(/^.*[\\/]/, '').replace(/\.(exe|cmd|bat|phar|[cm]?js)$/i, '');

export interface Arguments {
  /** Each with its value, if it has one. */
  options: string[][];
  operands: string[];
}

/** `valued` matches the options that take the next word. Any other word that `isOperand` refuses is a value too. */
export function splitArguments(
  words: string[],
  valued: RegExp,
  isOperand: (word: string) => boolean = () => true,
): Arguments {
  const options: string[][] = [];
  const operands: string[] = [];
  let open: string[] | undefined;
  for (const word of words) {
    const option = open;
    open = undefined;
    if (option && valued.test(option[0] ?? '')) option.push(word);
    else if (word.startsWith('-')) {
      if (word !== '--') options.push([word]);
      if (word !== '--' && !word.includes('=')) open = options.at(-1);
    } else if (option && !isOperand(word)) option.push(word);
    else operands.push(word);
  }
  return { options, operands };
}

const nameOf = ([option = '']: string[]) => option.replace(/=.*/s, '');

export function valuesOf(options: string[][], name: RegExp): string[] {
  const named = options.filter((option) => name.test(nameOf(option)));
  return named.map(([option = '', value]) => value ?? option.replace(/^[^=]*=?/, ''));
}

export const optionsBut = (options: string[][], name: RegExp): string[] =>
  options.filter((option) => !name.test(nameOf(option))).flat();

export const tidyPath = (word: string): string => word.replace(/^(\.[\\/])+|\/+$/g, '') || '.';

/** Matches the files that these paths, folders or globs name. */
export function namedBy(patterns: string[]): (file: string) => boolean {
  const tidy = patterns.map(tidyPath);
  const globs = picomatch(tidy.flatMap((pattern) => [pattern, `${pattern}/**`]));
  return (file) => tidy.includes('.') || tidy.includes(file) || globs(file);
}

/** No runner takes the path for an option. */
export const asOperand = (file: string): string => (/^[-@+]/.test(file) ? `./${file}` : file);

/** Whether it is a task runner's target or a shell script, which may start any test runner. */
export const startsUnknownProgram = (command: string): boolean =>
  /^(\w+=\S* )*(make|just|task|(ba)?sh|\S+\.sh|(\.\/)?(scripts?|bin)\/[\w-]*test[\w-]*)( |$)/.test(command);
