/** Buttons. */
import './controls.css';
import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps } from 'react';
import { toast } from './toasts.js';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'danger' | 'destructive' | 'quiet';
  icon?: LucideIcon;
  busy?: boolean;
}

/**
 * A busy button keeps the focus, which a disabled one would drop. The second click of a double click is ignored, since
 * by then something else may have taken the place of what was aimed at.
 */
export function Button({ look, icon: Icon, busy, onClick, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-look={look}
      aria-disabled={busy || undefined}
      onClick={(event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" aria-label={label} title={label} data-square {...rest} />;
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast('This browser would not copy it. Select the text and copy it yourself.', 'deny');
    }
  }
  return <IconButton label={copied ? 'Copied' : label} icon={copied ? Check : Copy} onClick={() => void copy()} />;
}
