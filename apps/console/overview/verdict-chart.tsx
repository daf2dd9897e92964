/** Verdicts over time, as stacked columns. Allows dwarf the rest, so each verdict can be turned off. */
import { useState, type KeyboardEvent } from 'react';
import type { Summary, Verdict } from '#client';
import { capitalised, number } from '../design/format.js';
import { Card } from '../design/surfaces.js';

const verdicts: readonly Verdict[] = ['allow', 'ask', 'deny'];
const gridLines = [4, 3, 2, 1, 0];
const labelsAlong = 5;

/** The least round step of which four reach `highest`. */
function stepFor(highest: number): number {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(highest / 4)));
  return ([1, 2, 3, 4, 5, 6, 8].find((factor) => factor * magnitude * 4 >= highest) ?? 10) * magnitude;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const clock = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
// The zone tells apart the two runs of an hour that the clocks repeat.
const zonedClock = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
  timeZoneName: 'short',
});
// The server's days begin at midnight UTC.
const calendar = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** The chart is one stop for Tab, and these keys go from column to column. */
function moveFocus(event: KeyboardEvent<HTMLLIElement>) {
  const column = event.currentTarget;
  const next = {
    ArrowLeft: column.previousElementSibling,
    ArrowRight: column.nextElementSibling,
    Home: column.parentElement?.firstElementChild,
    End: column.parentElement?.lastElementChild,
  }[event.key];
  if (!(next instanceof HTMLElement) || event.altKey) return;
  event.preventDefault();
  next.focus();
}

export function VerdictChart({ summary: { over_time: points, interval } }: { summary: Summary }) {
  const [off, setOff] = useState<readonly Verdict[]>([]);
  const [focused, setFocused] = useState<string>();
  const tabStop = points.find(({ at }) => at === focused) ?? points.at(-1);
  const shown = verdicts.filter((verdict) => !off.includes(verdict));
  const step = stepFor(Math.max(1, ...points.map((point) => shown.reduce((sum, verdict) => sum + point[verdict], 0))));
  const byClock = interval === 'minute' || interval === 'hour';
  const label = (at: string) => (byClock ? clock : calendar).format(new Date(at));
  const labelEvery = Math.ceil(points.length / labelsAlong);

  const legend = (
    <div className="legend" role="group" aria-label="Verdicts shown">
      {verdicts.map((verdict) => (
        <button
          key={verdict}
          type="button"
          aria-pressed={shown.includes(verdict)}
          onClick={() => setOff(off.includes(verdict) ? off.filter((each) => each !== verdict) : [...off, verdict])}
        >
          <span className="swatch" data-tone={verdict} />
          {capitalised(verdict)}
        </button>
      ))}
    </div>
  );
  return (
    <Card title="Verdicts over time" about={`For each ${interval}${byClock ? '' : ', in UTC'}.`} actions={legend}>
      <div className="chart">
        <div className="chart-scale" aria-hidden>
          {gridLines.map((line) => (
            <span key={line}>{compact.format(line * step)}</span>
          ))}
        </div>
        <ol className="chart-columns" aria-label="Verdicts over time">
          {points.map((point, index) => (
            <li
              key={point.at}
              tabIndex={point === tabStop ? 0 : -1}
              onFocus={() => setFocused(point.at)}
              onKeyDown={moveFocus}
              data-side={index < points.length / 2 ? 'left' : 'right'}
            >
              {shown.map(
                (verdict) =>
                  point[verdict] > 0 && (
                    <span key={verdict} data-tone={verdict} style={{ height: `${(point[verdict] / step) * 25}%` }} />
                  ),
              )}
              {(points.length - 1 - index) % labelEvery === Math.floor(labelEvery / 2) && (
                <time aria-hidden>{label(point.at)}</time>
              )}
              <div className="chart-reading">
                <strong>{(byClock ? zonedClock : calendar).format(new Date(point.at))}</strong>
                {verdicts.map((verdict) => (
                  <p key={verdict}>
                    <span className="swatch" data-tone={verdict} />
                    {capitalised(verdict)} <b>{number(point[verdict])}</b>
                  </p>
                ))}
              </div>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}
