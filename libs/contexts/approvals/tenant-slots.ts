/** A fixed number of slots. One tenant may take them all while nobody else wants any, and then gives way. */
export class TenantSlots<Item> {
  private readonly held = new Map<string, Set<Item>>();
  size = 0;

  constructor(private readonly capacity: number) {}

  /**
   * Whether the tenant may add an item. When all slots are taken, the oldest item of the tenant that holds most is
   * given to `evict`, unless that would only swap who holds most.
   */
  tryFreeSlot(tenantId: string, evict: (item: Item) => void): boolean {
    if (this.size < this.capacity) return true;
    const [busiest, items] = [...this.held].reduce((most, each) => (each[1].size > most[1].size ? each : most));
    const [oldest] = items;
    if (oldest === undefined || items.size <= (this.held.get(tenantId)?.size ?? 0) + 1) return false;
    this.delete(busiest, oldest);
    evict(oldest);
    return true;
  }

  add(tenantId: string, item: Item): void {
    this.held.set(tenantId, (this.held.get(tenantId) ?? new Set<Item>()).add(item));
    this.size++;
  }

  delete(tenantId: string, item: Item): void {
    const items = this.held.get(tenantId);
    if (items?.delete(item)) this.size--;
    if (items?.size === 0) this.held.delete(tenantId);
  }
}
