/** Horizontal stacked bars on one scale. */
import { Link } from 'react-router';
import { Text } from '../actions/text.js';
import type { Tone } from '../design/surfaces.js';
import { capitalised, number } from '../design/words.js';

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
}

const totalOf = ({ parts }: Row) => Object.values(parts).reduce((sum, value) => sum + value, 0);

export function Ranking({ rows, tones, plain, empty }: RankingProps) {
  if (rows.length === 0) return <p className="faint">{empty}</p>;
  const longest = Math.max(1, ...rows.map(totalOf));
  return (
    <div className="stack">
      <ul className="ranking">
        {rows.map((row) => {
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
