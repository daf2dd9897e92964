/** What pages are built from: the page itself, tabs, cards, badges, notices and lists of facts. */
import './surfaces.css';
import { ChevronLeft, CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, NavLink, useLocation, type To } from 'react-router';
import { CopyButton } from './button.js';

export type Tone = 'neutral' | 'accent' | 'allow' | 'ask' | 'deny';

interface HeaderProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, about, actions, children }: HeaderProps) {
  return (
    <div className="page">
      <header className="page-head">
        <h1>{title}</h1>
        {about && <p>{about}</p>}
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** Links between the views of one page, by path. They keep the query string. */
export function Tabs({ label, tabs }: { label: string; tabs: Record<string, string> }) {
  const { search } = useLocation();
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(tabs).map(([pathname, text]) => (
        <NavLink key={pathname} to={{ pathname, search }} end>
          {text}
        </NavLink>
      ))}
    </nav>
  );
}

/** `flush` lets a table or a list reach the card's edges. */
export function Card({ title, about, actions, flush, children }: Partial<HeaderProps> & { flush?: boolean }) {
  return (
    <section className="card" aria-label={title}>
      {title && (
        <header className="card-head">
          <div>
            <h2>{title}</h2>
            {about && <p className="faint">{about}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      <div className={flush ? 'card-flush' : 'card-body'}>{children}</div>
    </section>
  );
}

export function Badge({
  tone = 'neutral',
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

const noticeIcons = { neutral: Info, accent: Info, allow: CircleCheck, ask: TriangleAlert, deny: CircleAlert };

export function Notice({ tone, actions, children }: { tone: Tone; actions?: ReactNode; children: ReactNode }) {
  const Icon = noticeIcons[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'deny' ? 'alert' : 'status'}>
      <Icon />
      <div className="notice-text">{children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Values by name. One that is absent is left out. */
export function Facts({ facts, across }: { facts: Record<string, ReactNode>; across?: boolean }) {
  return (
    <dl className="facts" data-across={across}>
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Text of our own, to be copied. */
export function Snippet({ text, label }: { text: string; label: string }) {
  return (
    <div className="snippet">
      <code>{text}</code>
      <CopyButton text={text} label={`Copy ${label}`} />
    </div>
  );
}

export function Progress({ label, fraction }: { label: string; fraction: number }) {
  const percent = Math.round(fraction * 100);
  return (
    <div className="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={{ width: `${Math.max(percent, 3)}%` }} />
    </div>
  );
}

/** A titled part of a card. */
export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export interface Step {
  name: string;
  detail: ReactNode;
  icon: LucideIcon;
  tone?: Tone;
}

export function Steps({ label, steps }: { label: string; steps: readonly Step[] }) {
  return (
    <ol className="steps" aria-label={label}>
      {steps.map(({ name, detail, icon: Icon, tone = 'neutral' }, index) => (
        <li key={index} data-tone={tone}>
          <span className="step-icon">
            <Icon />
          </span>
          <strong>{name}</strong>
          <div>{detail}</div>
        </li>
      ))}
    </ol>
  );
}

/** Headline figures, side by side. */
export function Figures({
  figures,
}: {
  figures: readonly { name: string; value: string; note?: ReactNode; tone?: Tone }[];
}) {
  return (
    <dl className="figures">
      {figures.map(({ name, value, note, tone }) => (
        <div key={name}>
          <dt>
            {tone && <span className="swatch" data-tone={tone} />}
            {name}
          </dt>
          <dd className="figure">{value}</dd>
          {note && <dd className="faint">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

export function BackLink({ to, state, children }: { to: To; state?: unknown; children: string }) {
  return (
    <Link className="back-link" to={to} state={state}>
      <ChevronLeft />
      {children}
    </Link>
  );
}
