/** Shows what failed: in its place on the page while that is in view, and otherwise in a list on top of everything. */
import './overlays.css';
import { useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { visible } from '#contract';
import { markInView, useListedFailures } from '../requests/failures.js';
import { Button } from './button.js';
import { Notice } from './surfaces.js';

/** Its children tell of `error`. */
export function ShowsFailure({ error, ...rest }: { error: Error } & ComponentProps<'div'>) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    let unmark = markInView(error);
    const observer = new IntersectionObserver(
      (entries) => {
        unmark();
        if (entries.at(-1)?.isIntersecting) unmark = markInView(error);
      },
      { threshold: 0.5 },
    );
    if (element.current) observer.observe(element.current);
    return () => {
      observer.disconnect();
      unmark();
    };
  }, [error]);
  return <div ref={element} className="failure" {...rest} />;
}

/** Why a request failed, if it did. Leave out `retry` only beside a button that does the same. */
export function Failure({ error, retry }: { error?: Error | null; retry?: () => unknown }): ReactNode {
  return (
    error && (
      <ShowsFailure error={error}>
        <Notice tone="deny" actions={retry && <Button onClick={() => void retry()}>Try again</Button>}>
          {visible(error.message)}
        </Notice>
      </ShowsFailure>
    )
  );
}

/** A modal dialog makes the page behind it inert, so each has a list of its own. */
export function FailureList() {
  const failures = useListedFailures();
  if (failures.length === 0) return null;
  return (
    <section className="failure-list" aria-label="Failures">
      {failures.map(({ what = 'Loading', error, retry, dismiss }, index) => (
        <Notice
          key={`${index} ${what}`}
          tone="deny"
          actions={
            <>
              {retry && <Button onClick={retry}>Try again</Button>}
              <Button onClick={dismiss}>Dismiss</Button>
            </>
          }
        >
          <strong>{visible(what)} failed.</strong> {visible(error.message)}
        </Notice>
      ))}
    </section>
  );
}
