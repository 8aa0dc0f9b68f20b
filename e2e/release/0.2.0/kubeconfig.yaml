# This context has no server, so reading it fails before any connection is made.
current-context: broken
contexts: [{ name: broken, context: { cluster: absent } }]
