apiVersion: v2
name: afterturn
description: Self-hosted sessions and long-term memory for AI agents
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
