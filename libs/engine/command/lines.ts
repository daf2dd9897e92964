/** Turns offsets in a text into line numbers. The text is indexed only once an offset past its start is asked for. */
export function lineCounter(text: string, firstLine: number): (offset: number) => number {
  let ends: number[] | undefined;
  return (offset) => {
    if (offset === 0) return firstLine;
    ends ??= lineEnds(text);
    let low = 0;
    for (let high = ends.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return firstLine + low;
  };
}

function lineEnds(text: string): number[] {
  const ends: number[] = [];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) ends.push(at);
  return ends;
}
