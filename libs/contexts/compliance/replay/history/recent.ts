/** A map for what a log can hold any number of. It knows whether it has had to forget something. */
import { LRUCache } from 'lru-cache';

export class Recent<Value extends object> extends LRUCache<string, Value> {
  hasForgotten = false;

  constructor(max: number) {
    // By size, because `max` would allocate all of its places at once.
    super({
      maxSize: max,
      sizeCalculation: () => 1,
      dispose: (_value, _key, why) => void (this.hasForgotten ||= why === 'evict'),
    });
  }
}
