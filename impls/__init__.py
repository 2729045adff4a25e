"""The algorithms: one folder per problem. Nothing here imports the harness."""
