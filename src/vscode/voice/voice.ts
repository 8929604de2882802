import { execFile } from 'node:child_process';
import { FreeCodeError } from '../../domain/errors';
import { type Disposable, Emitter } from '../../domain/lifecycle';
import type { VoiceState } from '../../domain/panel';
import type { VoiceSettings } from '../../domain/settings';
import { findRecogniser } from './recogniser';
import { findRecorder, installed, record } from './recorder';

const WINDOWS_SPEECH =
  '[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())';
/** Each reads its text from standard input, where no word of it can be an option. */
const SPEAKERS: Partial<Record<NodeJS.Platform, string[][]>> = {
  darwin: [['say']],
  win32: [['powershell', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_SPEECH]],
  linux: [
    ['espeak-ng', '--stdin'],
    ['espeak', '--stdin'],
    ['spd-say', '--wait', '--pipe-mode'],
  ],
};
/** Such as [BLANK_AUDIO]. */
const NOISE_MARK = /\[[^\]]*\]/g;

/** Dictation and reading aloud, by programs that the user has installed. */
export class Voice implements Disposable {
  private readonly changed = new Emitter();
  readonly onChange = this.changed.subscribe;
  private dictation?: { step: 'recording' | 'transcribing'; stop: AbortController };
  private speech?: AbortController;
  private readonly closing = new AbortController();

  constructor(private readonly place: { isRemote: boolean; searchPath?: string }) {}

  get state(): VoiceState {
    return { dictation: this.dictation?.step, speaking: this.speech !== undefined };
  }

  /** Starts to record, and gives the words once it is called again. A call while they are worked out drops them. */
  async dictate(settings: VoiceSettings): Promise<string | undefined> {
    if (this.dictation) return void this.dictation.stop.abort();
    const { isRemote, searchPath } = this.place;
    if (isRemote && settings.recorder.length === 0)
      throw new FreeCodeError(
        'unavailable',
        'Dictation needs a local window, or the setting voice.recorder.',
      );
    const recogniser = findRecogniser(settings, searchPath);
    const recorder = findRecorder(settings.recorder, searchPath);
    try {
      const wave = await record(recorder, () => this.speech !== undefined, this.begin('recording'));
      const signal = this.begin('transcribing');
      const heard =
        wave &&
        (await recogniser(wave, signal).catch((error: unknown) =>
          signal.aborted ? '' : Promise.reject(error),
        ));
      if (signal.aborted) return undefined;
      const words = heard?.replace(NOISE_MARK, ' ').replace(/\s+/g, ' ').trim();
      if (words) return words;
      throw new FreeCodeError(
        'unavailable',
        'Nothing was heard. Check the microphone, and that the editor may use it.',
      );
    } finally {
      this.dictation = undefined;
      this.changed.emit();
    }
  }

  /** Takes the place of what is being said. */
  async say(text: string): Promise<void> {
    const { isRemote, searchPath } = this.place;
    if (isRemote) throw new FreeCodeError('unavailable', 'Reading aloud needs a local window.');
    const speaker = installed(SPEAKERS[process.platform] ?? [], searchPath);
    if (!speaker) throw new FreeCodeError('unavailable', 'Reading aloud needs a voice. Install espeak-ng.');
    this.hush();
    const speech = new AbortController();
    this.speech = speech;
    this.changed.emit();
    const failure = await new Promise<string | undefined>((resolve) => {
      const options = { signal: speech.signal, windowsHide: true };
      execFile(speaker.file, speaker.args, options, (error, _, complaint) =>
        resolve(error ? complaint || error.message : undefined),
      )
        .stdin?.on('error', () => {})
        .end(text);
    });
    if (this.speech === speech) this.speech = undefined;
    this.changed.emit();
    if (failure && !speech.signal.aborted)
      throw new FreeCodeError('unavailable', `${speaker.file} could not speak: ${failure.trim()}`);
  }

  hush(): void {
    this.speech?.abort();
  }

  dispose(): void {
    this.closing.abort();
    this.hush();
  }

  private begin(step: 'recording' | 'transcribing'): AbortSignal {
    this.dictation = { step, stop: new AbortController() };
    this.changed.emit();
    return AbortSignal.any([this.dictation.stop.signal, this.closing.signal]);
  }
}
