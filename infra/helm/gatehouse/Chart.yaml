apiVersion: v2
name: gatehouse
description: A policy service for fleets of AI agents. It needs a Postgres and a Redis of your own.
type: application
version: 0.1.0
appVersion: 0.1.0
# The first version whose preStop hooks can sleep without a shell.
kubeVersion: '>=1.30.0-0'
