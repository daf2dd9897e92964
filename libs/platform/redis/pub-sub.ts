/** Wake-ups between replicas. One may be lost, so whoever waits for it must also look now and then. */
import { EventEmitter } from 'node:events';
import type { Redis } from 'ioredis';
import type { RedisConnections } from './connections.js';

export class PubSub {
  private readonly local = new EventEmitter();
  private subscriber: Redis | undefined;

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
    this.subscriber ??= this.redis
      .connect({ maxRetriesPerRequest: null })
      .on('message', (channel: string, message: string) => this.local.emit(channel.slice(prefix.length + 1), message));
    this.subscriber.subscribe(`${prefix}:${topic}`).catch(() => {});
  }
}
