/** Horizontal stacked bars on one scale. */
import { useState } from 'react';
import { Link } from 'react-router';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { capitalised, count, number } from '../design/format.js';
import type { Tone } from '../design/surfaces.js';

interface Row {
  name: string;
  to?: string;
  parts: Record<string, number>;
}

interface RankingProps {
  rows: readonly Row[];
  /** By the name of a part. */
  tones: Record<string, Tone>;
  /** Each row is one part, so it needs no legend. */
  plain?: boolean;
  empty?: string;
  /** How many rows it shows at first, and how many there are, of which `rows` may be the first only. */
  fold?: { after: number; noun: string; outOf: number };
}

const totalOf = ({ parts }: Row) => Object.values(parts).reduce((sum, value) => sum + value, 0);

export function Ranking({ rows, tones, plain, empty, fold }: RankingProps) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? rows : rows.slice(0, fold?.after);
  if (rows.length === 0) return <p className="faint">{empty}</p>;
  const longest = Math.max(1, ...rows.map(totalOf));
  return (
    <div className="stack">
      <ul className="ranking">
        {shown.map((row) => {
          const parts = Object.entries(row.parts).filter(([, value]) => value > 0);
          const told = parts.map(([name, value]) => `${number(value)} ${name}`).join(', ') || 'none';
          return (
            <li key={row.name}>
              {row.to ? (
                <Link to={row.to}>
                  <Text>{row.name}</Text>
                </Link>
              ) : (
                <span>{capitalised(row.name)}</span>
              )}
              <span className="ranking-bar" role="img" aria-label={told} title={told}>
                {parts.map(([name, value]) => (
                  <span key={name} data-tone={tones[name]} style={{ width: `${(value / longest) * 100}%` }} />
                ))}
              </span>
              <span>{number(totalOf(row))}</span>
            </li>
          );
        })}
      </ul>
      {fold && fold.outOf > fold.after && (
        <div className="row">
          <p className="faint">
            Showing {number(shown.length)} of {count(fold.outOf, fold.noun)}.
          </p>
          <Button look="quiet" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? 'Show fewer' : `Show ${number(rows.length - fold.after)} more`}
          </Button>
        </div>
      )}
      {!plain && (
        <p className="legend" aria-hidden>
          {Object.entries(tones).map(([name, tone]) => (
            <span key={name}>
              <span className="swatch" data-tone={tone} />
              {capitalised(name)}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}
