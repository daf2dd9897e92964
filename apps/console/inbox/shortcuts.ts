/** Single-key shortcuts. They are off while somebody types or a dialog is open, and a key that is held down counts once. */
import { useEffect, useEffectEvent, useRef } from 'react';

/** A letter this soon after one that is no shortcut is part of a word, typed with the focus in the wrong place. */
const withinWord = 1000;
const shortcutKeys = /^[oscadjk]$/i;

export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  const lastTyped = useRef(-Infinity);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, timeStamp } = event;
    const inField = target instanceof Element && target.matches('input:not([type=radio]), textarea, select');
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (inField || modified || event.repeat || key.length > 1 || document.querySelector('dialog[open]')) return;
    if (!shortcutKeys.test(key) || timeStamp - lastTyped.current < withinWord) {
      lastTyped.current = timeStamp;
      return;
    }
    const action = actions[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
