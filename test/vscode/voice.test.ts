import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { settingsSchema } from '../../src/config/schema';
import { Voice } from '../../src/vscode/voice/voice';
import { tempFolder } from '../support/project';
import { loopback } from '../tools/loopback';

/** Writes `sound` to standard output, notes that in a file, and runs on as a microphone does. */
const MICROPHONE = `const [sound, note] = process.argv.slice(1);
process.stdout.write(sound.replaceAll('_', '\\0').repeat(100), () => require('fs').writeFileSync(note, ''));
setInterval(() => {}, 1000);`;

async function setUp({
  sound = 'Hi',
  answer = [200, '{"text":" Fix the\\n tests. [BLANK_AUDIO]"}'],
  programs = '',
} = {}) {
  const server = await loopback(() => answer);
  const note = path.join(tempFolder(), 'recorded');
  const recorder = [path.basename(process.execPath), '-e', MICROPHONE, sound, note];
  const settings = settingsSchema.parse({ voice: { recorder, serverUrl: `${server.url}/v1/` } }).voice;
  const voice = new Voice({
    isRemote: false,
    searchPath: [programs, path.dirname(process.execPath)].join(path.delimiter),
  });
  onTestFinished(() => voice.dispose());
  async function dictate() {
    const words = voice.dictate(settings);
    await vi.waitUntil(() => fs.existsSync(note), { timeout: 30_000 });
    await voice.dictate(settings);
    return words;
  }
  return { voice, settings, dictate, requests: server.requests };
}

it('records until it is asked again, and gives the words of the local server', async () => {
  const { voice, dictate, requests } = await setUp();
  const steps = [];
  voice.onChange(() => steps.push(voice.state.dictation));
  expect(await dictate()).toBe('Fix the tests.');
  expect(steps).toEqual(['recording', 'transcribing', undefined]);
  expect(requests).toMatchObject([
    { url: '/v1/audio/transcriptions', body: expect.stringMatching(/RIFF.*WAVE.*(Hi){100}.*whisper-1/s) },
  ]);
});

it('sends no silence, and follows no redirect', async () => {
  const silent = await setUp({ sound: '__' });
  await expect(silent.dictate()).rejects.toThrow('Nothing was heard');
  const moved = await setUp({ answer: [307, '', { location: '/elsewhere' }] });
  await expect(moved.dictate()).rejects.toThrow('gave no transcription (HTTP 307)');
  expect([silent.requests.length, moved.requests.length]).toEqual([0, 1]);
});

it.skipIf(process.platform === 'win32')('does not record what it says itself', async () => {
  const speaker = `#!${process.execPath}\nprocess.stdin.pipe(require('fs').createWriteStream(__dirname + '/said'));\nsetInterval(() => {}, 1000);`;
  const programs = tempFolder();
  for (const name of ['say', 'espeak-ng'])
    fs.writeFileSync(path.join(programs, name), speaker, { mode: 0o755 });
  const { voice, dictate } = await setUp({ programs });
  const speaking = voice.say('--Verified.');
  await expect(dictate()).rejects.toThrow('Nothing was heard');
  await vi.waitFor(() => expect(fs.readFileSync(path.join(programs, 'said'), 'utf8')).toBe('--Verified.'), {
    timeout: 30_000,
  });
  voice.hush();
  await speaking;
  expect(voice.state.speaking).toBe(false);
});

it('says what is missing, and what a remote window lacks', async () => {
  const { voice, settings } = await setUp();
  const usual = { ...settings, recorder: [] };
  const bare = new Voice({ isRemote: false, searchPath: tempFolder() });
  await expect(bare.dictate({ ...usual, serverUrl: undefined })).rejects.toThrow('needs a recogniser');
  await expect(bare.dictate(usual)).rejects.toThrow('needs a recorder');
  await expect(bare.say('Done.')).rejects.toThrow('needs a voice');
  await expect(new Voice({ isRemote: true }).dictate(usual)).rejects.toThrow('needs a local window');
  const broken = [settings.recorder[0], '-e', 'console.error("no device"); process.exit(1)'];
  await expect(voice.dictate({ ...settings, recorder: broken })).rejects.toThrow(
    'could not record: no device',
  );
});
