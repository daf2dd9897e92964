/** Wires up suggestions. */
import { Module } from '@nestjs/common';

@Module({})
export class SuggestionsModule {}
