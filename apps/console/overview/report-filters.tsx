/** The fleet and the span of time that a report covers, kept in the page's address. */
import { createSearchParams } from 'react-router';
import { FleetField } from '../access/fleet-field.js';
import { SelectField } from '../design/fields.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { spanOptions, spans, type Span } from './spans.js';

/** The address of the search for the report's decisions, narrowed by these filters. */
export type SearchLink = (filters: Record<string, string>, page?: string) => string;

export function useReportFilters(defaultSpan: Span) {
  const [address, change] = useQueryParams({ span: '', fleet: '' });
  const span = oneOf(spans, address.span, defaultSpan);
  const fleet = address.fleet || undefined;
  const search: SearchLink = (filters, page = '/decisions') =>
    `${page}?${createSearchParams({ span, ...(fleet && { fleet }), ...filters }).toString()}`;
  const filters = (
    <>
      <FleetField history bare none="All fleets" value={address.fleet} onChange={(next) => change({ fleet: next })} />
      <SelectField<string>
        label="Span"
        bare
        options={spanOptions}
        value={span}
        onChange={(next) => change({ span: next })}
      />
    </>
  );
  return { span, fleet, search, filters };
}
