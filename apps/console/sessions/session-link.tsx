/** The way to a session's story. Its name is in the query string, since it may hold any character. */
import type { ReactNode } from 'react';
import { createSearchParams, Link } from 'react-router';
import { sessionIdOf } from '#contract';
import { Text } from '../actions/text.js';

interface SessionLinkProps {
  of: { session?: string; session_digest?: string };
  className?: string;
  children?: ReactNode;
}

export function SessionLink({ of, className, children }: SessionLinkProps) {
  const name = sessionIdOf(of);
  if (name === undefined) return null;
  return (
    <Link className={className} to={`/sessions?${createSearchParams({ name }).toString()}`}>
      {children ?? <Text>{of.session ?? ''}</Text>}
    </Link>
  );
}
