/** Wires up sinks. */
import { Module } from '@nestjs/common';

@Module({})
export class SinksModule {}
