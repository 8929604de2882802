import { useLayoutEffect, useRef } from 'preact/hooks';
import { post } from '../host';

/** Short of 1, which rounding keeps an element from reaching. */
const WHOLE = 0.99;

/** Tells the host whether every `[data-step]` of the list is on screen. If not, Accept All in the editor names them. */
export function useStepsInView(approvalId: string) {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    const steps = list.current?.querySelectorAll('[data-step]') ?? [];
    const hidden = new Set<Element>(steps);
    const observer = new IntersectionObserver(
      (changes) => {
        for (const { target, intersectionRatio } of changes) {
          if (intersectionRatio >= WHOLE) hidden.delete(target);
          else hidden.add(target);
        }
        void post({ type: 'stepsInView', approvalId: hidden.size === 0 ? approvalId : undefined });
      },
      { threshold: WHOLE },
    );
    for (const step of steps) observer.observe(step);
    return () => {
      observer.disconnect();
      void post({ type: 'stepsInView' });
    };
  }, [approvalId]);
  return list;
}
