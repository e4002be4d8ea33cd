apiVersion: v2
name: watch-and-learn
description: Teach a real browser a task by doing it once. Each session gets a pod of its own.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [browser, automation, agent, operator]
