# The context that history knows. It has no server, so no connection is made.
current-context: test
contexts: [{ name: test, context: { cluster: absent } }]
