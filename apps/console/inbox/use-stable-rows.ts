/** Keeps a list's rows in their places while the pointer is over it, so that a click reaches the row that it was aimed at. */
import { useState } from 'react';

export function useStableRows<Row extends { id: string }>(current: readonly Row[]) {
  const [held, setHeld] = useState<readonly Row[]>();
  const byId = new Map(current.map((row) => [row.id, row]));
  const heldIds = new Set(held?.map(({ id }) => id));
  // New rows may join at the end, where they move nothing.
  const added = current.slice(current.findLastIndex(({ id }) => heldIds.has(id)) + 1);
  if (held && added.length > 0) setHeld([...held, ...added]);
  return {
    rows: (held ?? current).map((row) => ({ row: byId.get(row.id) ?? row, isGone: !byId.has(row.id) })),
    hover: { onPointerEnter: () => setHeld(current), onPointerLeave: () => setHeld(undefined) },
  };
}
