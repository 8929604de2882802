import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import which from 'which';
import { serve } from '../support/model-server';

export const MODEL = 'smollm2-live';
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const MODELFILE = `FROM ./model
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;
const CACHE = path.join(os.homedir(), '.cache', 'freecode', 'live');
const run = promisify(execFile);

async function findOllama() {
  const prefix = path.join(CACHE, 'ollama');
  const folders = [process.env.PATH, path.join(prefix, 'bin'), path.join(prefix, 'Library', 'bin')];
  const find = () => which('ollama', { path: folders.join(path.delimiter), nothrow: true });
  if (await find()) return find();
  if (!(await which('micromamba', { nothrow: true }))) {
    throw new Error('The live tests need `ollama` on PATH, or `micromamba` to install it from conda-forge.');
  }
  await run('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', 'ollama=*=cpu*']);
  return find();
}

async function downloadModel() {
  fs.mkdirSync(path.join(CACHE, 'model'), { recursive: true });
  for (const name of FILES) {
    const file = path.join(CACHE, 'model', name);
    if (fs.existsSync(file)) continue;
    const hub = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
    const response = await fetch(`${hub}/${REPOSITORY}/resolve/main/${name}`);
    if (!response.ok)
      throw new Error(`Could not download ${name} of ${REPOSITORY}: HTTP ${response.status}.`);
    await pipeline(response.body, fs.createWriteStream(`${file}.part`));
    fs.renameSync(`${file}.part`, file);
  }
  fs.writeFileSync(path.join(CACHE, 'Modelfile'), MODELFILE);
}

/** A real Ollama with a real model, on a port and in a folder of its own. */
export async function startOllama() {
  const [ollama] = await Promise.all([findOllama(), downloadModel()]);
  const { url, close } = await serve(() => {});
  await close();
  const env = {
    ...process.env,
    HOME: CACHE,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: path.join(CACHE, 'store'),
    OLLAMA_CONTEXT_LENGTH: '2048',
    OLLAMA_NO_CLOUD: '1',
  };
  const server = spawn(ollama, ['serve'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const stop = () => server.kill() && exited;
  try {
    await vi.waitFor(() => fetch(url), { timeout: 60_000, interval: 200 });
    await run(ollama, ['create', MODEL], { env, cwd: CACHE, maxBuffer: Infinity });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, stop };
}
