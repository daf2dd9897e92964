/** A table, which on a phone becomes a list: each row's main cell, then its other cells in a line. */
import './table.css';
import type { ReactNode } from 'react';

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width. A `plain` or `actions` cell explains itself, so a phone shows no name beside it. */
  kind?: 'main' | 'plain' | 'number' | 'actions';
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  keyOf: (row: Row, index: number) => string | number;
  empty?: ReactNode;
}

export function Table<Row>({ label, rows, columns, keyOf, empty }: TableProps<Row>) {
  if (rows.length === 0) return empty;
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, kind }) => (
            <th key={name} scope="col" data-kind={kind}>
              <span className={kind === 'actions' ? 'unseen' : undefined}>{name}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={keyOf(row, index)}>
            {columns.map(({ name, kind, cell }) => (
              <td key={name} data-name={name} data-kind={kind}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
