import { useEffect, useState } from 'preact/hooks';
import type { PanelResponses } from '../src/domain/panel';
import { ask, type Outcome, type Question } from './host';

/** The time, renewed every `interval` ms for as long as the component is shown. */
export function useNow(interval: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return Date.now();
}

/**
 * The host's answer to a question, asked again `delay` ms after the question or `version` last changed.
 * The previous answer stays until the next arrives; one that was overtaken is dropped.
 */
export function useAnswer<Q extends Question>(question: Q, { delay = 0, version = '' } = {}) {
  const [outcome, setOutcome] = useState<Outcome<PanelResponses[Q['type']]>>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(
      async () => {
        const answer = await ask(question);
        if (wanted) setOutcome(answer);
      },
      outcome ? delay : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(question), version, round]);
  return {
    value: outcome?.ok ? outcome.value : undefined,
    error: outcome?.ok === false ? outcome.error : undefined,
    refresh: () => setRound((count) => count + 1),
  };
}
