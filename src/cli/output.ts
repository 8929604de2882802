import { makeVisible } from '../domain/visible';

export const warn = (text: string) => void process.stderr.write(`${makeVisible(text)}\n`);

export const printJson = (value: unknown) => void process.stdout.write(`${JSON.stringify(value)}\n`);

export const atTerminal = () => Boolean(process.stdin.isTTY && process.stderr.isTTY);
