/** Checks a draft as a publication would, each time the typing pauses, and lists what is wrong with it. */
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert } from 'lucide-react';
import { useMemo } from 'react';
import type { PolicyProblem, Validation } from '#client';
import { Text } from '../actions/text.js';
import { Failure } from '../design/failure.js';
import { count } from '../design/format.js';
import { useLastError } from '../design/states.js';
import { useDebounced } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import { conflictsIn, fileOf, type PolicyDocument } from './draft.js';
import { policyName } from './file-tabs.js';
import { useNewestRevision } from './publications.js';

export interface Problem extends PolicyProblem {
  severity: 'error' | 'warning';
}

const largeDocument = 1 << 20;

export function useProblems(document: PolicyDocument, fleet: string | null) {
  const { api } = useSession();
  const size = Object.values(document.files).reduce((sum, text) => sum + text.length, document.source.length);
  const settled = useDebounced(document, size > largeDocument ? 3000 : 400);
  // An id stands for the document in the key, which is serialised at every render.
  const id = useMemo(() => Math.random(), [settled]);
  // The other layers bear on whether a draft is valid.
  const { data: newest } = useNewestRevision();
  const check = useQuery({
    queryKey: ['validation', id, newest],
    async queryFn({ signal }): Promise<Validation> {
      const conflicts = conflictsIn(settled);
      return conflicts.length > 0
        ? { valid: false, errors: conflicts, warnings: [] }
        : api.policy.validate({ ...settled, fleet }, signal);
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const validation = check.data;
  const problems = useMemo(
    (): Problem[] => [
      ...(validation?.errors ?? []).map((problem) => ({ ...problem, severity: 'error' as const })),
      ...(validation?.warnings ?? []).map((problem) => ({ ...problem, severity: 'warning' as const })),
    ],
    [validation],
  );
  const isCurrent = settled === document && check.isSuccess && !check.isPlaceholderData;
  const error = useLastError(check);
  return {
    problems,
    validation,
    isCurrent,
    isValid: isCurrent && validation?.valid === true,
    error,
    retry: check.refetch,
  };
}

function summaryOf({ valid, errors, warnings, evidence }: Validation): string {
  if (!valid) return `${count(errors.length, 'error')} to mend before this can be published`;
  const passed = Math.max(0, ...(evidence?.tests ?? []).map((fleet) => fleet.passed));
  return [
    'Valid',
    passed > 0 && `${count(passed, 'test')} passed`,
    warnings.length > 0 && count(warnings.length, 'warning'),
  ]
    .filter(Boolean)
    .join(' · ');
}

interface ProblemsProps extends ReturnType<typeof useProblems> {
  document: PolicyDocument;
  onGoTo: (problem: PolicyProblem) => void;
}

export function Problems({ problems, validation, isCurrent, error, retry, document, onGoTo }: ProblemsProps) {
  if (error)
    return (
      <div className="problems">
        <Failure error={error} retry={retry} />
      </div>
    );
  return (
    <div className="problems">
      <p role="status" data-tone={isCurrent ? (validation?.valid ? 'allow' : 'deny') : 'neutral'}>
        {!isCurrent ? <LoaderCircle className="spinning" /> : validation?.valid ? <CircleCheck /> : <CircleAlert />}
        {isCurrent && validation ? summaryOf(validation) : 'Checking…'}
      </p>
      {problems.length > 0 && (
        <ul aria-label="Problems">
          {problems.map((problem, index) => (
            <li key={index} data-tone={problem.severity === 'error' ? 'deny' : 'ask'}>
              {/* One in another layer has no line here to go to. */}
              <button
                type="button"
                disabled={problem.file !== undefined && fileOf(document, problem.file) === undefined}
                onClick={() => onGoTo(problem)}
              >
                {problem.severity === 'error' ? <CircleAlert /> : <TriangleAlert />}
                <span>
                  <code className="digest">
                    <Text>{`${problem.file ?? policyName}:${problem.line}${problem.column ? `:${problem.column}` : ''}`}</Text>
                  </code>{' '}
                  <Text>{problem.message}</Text>
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
