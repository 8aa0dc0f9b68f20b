apiVersion: v2
name: skewboard
description: Kubernetes node versions, version skew and upgrade readiness
type: application
version: 0.3.0
appVersion: 0.3.0
keywords: [nodes, upgrade, version-skew]
