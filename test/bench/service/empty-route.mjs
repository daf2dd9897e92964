/** The ceiling: a Nest route on Fastify that reads its body and does nothing. */
import 'reflect-metadata';
import { Controller, HttpCode, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';

class Empty {
  answer() {
    return { verdict: 'allow' };
  }
}
const route = Object.getOwnPropertyDescriptor(Empty.prototype, 'answer');
for (const decorate of [Post(), HttpCode(200)]) decorate(Empty.prototype, 'answer', route);
Controller()(Empty);
class Root {}
Module({ controllers: [Empty] })(Root);

const app = await NestFactory.create(Root, new FastifyAdapter(), { logger: false });
await app.listen(Number(process.argv[2]), '127.0.0.1');
