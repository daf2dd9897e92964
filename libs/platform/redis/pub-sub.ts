/** Wake-ups between replicas. One may be lost, so whoever waits for it must also look now and then. */
import { EventEmitter } from 'node:events';
import type { RedisClient } from './clients.js';
import type { RedisConnections } from './connections.js';

const resubscribeEvery = 5000;

export class PubSub {
  private readonly local = new EventEmitter();
  private subscriber: RedisClient | undefined;

  /** Without Redis there is one process, and nobody else to tell. */
  constructor(private readonly redis?: RedisConnections) {}

  /** Listeners in this process may hear it twice. */
  publish(topic: string, message: string): void {
    this.local.emit(topic, message);
    this.redis?.client.publish(`${this.redis.prefix}:${topic}`, message).catch(() => {});
  }

  subscribe(topic: string, listener: (message: string) => void): void {
    this.local.on(topic, listener);
    if (!this.redis) return;
    const { prefix } = this.redis;
    const subscriber = (this.subscriber ??= this.redis
      .connect('wait')
      .on('message', (channel: string, message: string) => this.local.emit(channel.slice(prefix.length + 1), message)));
    const subscribe = () => subscriber.subscribe(`${prefix}:${topic}`);
    subscribe().catch(() => {});
    // A connection that only listens would never notice that its server hangs. On a Cluster, a ping would use another.
    this.redis.repeat(resubscribeEvery, subscribe);
  }
}
