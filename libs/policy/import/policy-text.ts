/** Writes an imported policy as YAML. */
import { Document, isScalar, visit } from 'yaml';
import type { Verdict } from '#contract';
import type { DefaultKind, MatchSpec } from '#engine';

export interface DraftRule {
  readonly id: string;
  match: MatchSpec;
  readonly when?: string;
  readonly verdict: Verdict;
  readonly message?: string;
}

export interface DraftTest {
  readonly command: string;
  readonly expect: Verdict;
  readonly rule?: string;
}

interface DraftPolicy {
  readonly defaults?: Partial<Record<DefaultKind, Verdict>>;
  readonly rules: readonly DraftRule[];
  readonly tests?: readonly DraftTest[];
}

const unlessEmpty = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);

export function policyText({ defaults = {}, rules, tests = [] }: DraftPolicy): string {
  const document = new Document(
    {
      defaults: unlessEmpty(defaults),
      rules: rules.map((rule) => ({ ...rule, match: unlessEmpty(rule.match) })),
      tests: unlessEmpty(tests),
    },
    { aliasDuplicateObjects: false },
  );
  visit(document, {
    // The values of a match go on one line, in quotes.
    Seq(_, list) {
      if (!list.items.every(isScalar)) return;
      list.flow = true;
      for (const item of list.items) item.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedMinMultiLineLength: Infinity });
}
