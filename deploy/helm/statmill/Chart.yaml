apiVersion: v2
name: statmill
description: Official documents to verified statistical series, on Dagster, in the cloud and on the premises.
type: application
version: 0.1.0
appVersion: 0.1.0
