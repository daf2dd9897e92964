/** Short confirmations, which screen readers announce. */
import './overlays.css';
import { CircleAlert, CircleCheck } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import { visible } from '#contract';

interface Toast {
  text: string;
  tone: 'allow' | 'deny';
}

let shown: Toast | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<() => void>();

function show(next: Toast | undefined): void {
  shown = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function toast(text: string, tone: Toast['tone'] = 'allow'): void {
  clearTimeout(timer);
  show({ text, tone });
  timer = setTimeout(() => show(undefined), tone === 'deny' ? 8000 : 3500);
}

export function Toasts() {
  const current = useSyncExternalStore(subscribe, () => shown);
  return (
    <div className="toasts" role="status">
      {current && (
        <p className="toast" data-tone={current.tone}>
          {current.tone === 'deny' ? <CircleAlert /> : <CircleCheck />}
          {visible(current.text)}
        </p>
      )}
    </div>
  );
}
